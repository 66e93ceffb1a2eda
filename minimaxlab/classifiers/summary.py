"""Each kind of fitted classifier, in words."""

import warnings
from typing import Any

import numpy as np

from minimaxlab.checks import Array, Indices, quoted
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box

ENOUGH_TO_JUDGE = 20  # rows of each class; with fewer, no power may be bad luck
NO_POWER = "This rule is no better than a coin."


def of_prior_rule(model: Any, held_out: tuple[Array, Array] | None) -> str:
    """`held_out` has each class's risk, and its standard error."""
    lines = _worst_case(model), _held_out(model, held_out), _profiles(model), _coins(model)
    return "\n".join(lines)


def of_threshold(model: Any, held_out: Sample, scores: Array, draws: Array) -> str:
    first, _, leads = model.policy_.leads(scores)
    n_tied = model.policy_.is_tied(first, leads)[first == held_out.y].sum()
    y, said = held_out.y, model.policy_.decide(scores, draws)
    errors = _judged(f"On held-out rows {_two_errors(model, y, said)}", model, y, said)
    return (
        f"{_cap(model, held_out)}\n{errors}\nThe scores come from {model.evidence_.name}.\n"
        f"The threshold has rank {model.rank_:,} among {model.n_held_out_:,} held-out scores.\n"
    ) + (f"Coins split the {n_tied:,} that tie with it." if n_tied > 1 else "None ties with it.")


def of_vote(model: Any, chose: Sample, said: Indices, is_guaranteed: bool) -> str:
    how = "of which one is drawn for each row" if model.randomized else "with no coin"
    errors = f"Where its weights were chosen, {_two_errors(model, chose.y, said)}"
    return (
        f"{_cap(model, chose, is_guaranteed)}\n{_judged(errors, model, chose.y, said)}\n"
        f"The scores come from a vote of {len(model.weights_)} classifiers, {how}.\n"
        f"The {model.constraint} constraint held the vote to {model.level_:.3g}, on "
        f"{model.n_protected_:,} protected rows."
    )


def of_several_caps(model: Any, held_out: Sample, said: Indices) -> str:
    caps = ", ".join(f"{cap:g} for {label!r}" for label, cap in model.caps_.items())
    errors = ", ".join(_errors(model, held_out.y, said, k) for k in range(len(model.classes_)))
    errors = _judged(f"On held-out rows it gets wrong {errors}.", model, held_out.y, said)
    return (
        f"{_chance(model, held_out)} the share misclassified is at most {caps}.\n"
        f"{errors}\nThe scores come from {model.evidence_.name}."
    )


def shares_in(box: Box, classes: np.ndarray) -> str:
    """The least and the largest share of each class."""
    reach, ranges = np.eye(len(classes)), []
    for k, label in enumerate(classes.tolist()):
        low, high = (f"{box.worst_prior(sign * reach[k])[k]:.2f}" for sign in (-1, 1))
        ranges.append(f"{low if low == high else f'{low} to {high}'} for {label!r}")
    return ", ".join(ranges)


def _worst_case(model: Any) -> str:
    box = getattr(model, "box_", Box(model.prior_, model.prior_))
    where = "any class shares" if box.is_simplex else f"shares of {shares_in(box, model.classes_)}"
    risk = box.worst_risk(model.conditional_risks_)
    regret = f", and the regret {model.regret_:.3g}" if hasattr(model, "regret_") else ""
    return (
        f"On the table that it was fitted to, the risk is at most {risk:.3g}{regret}, at {where}."
    )


def _held_out(model: Any, held_out: tuple[Array, Array] | None) -> str:
    if held_out is None:
        return "No risk was measured on held-out rows."
    risks = [
        f"{'unknown' if np.isnan(risk) else f'{risk:.3g} ± {error:.2g}'} for {label!r}"
        for label, risk, error in zip(model.classes_.tolist(), *held_out, strict=True)
    ]
    return f"Held-out risk ± one standard error: {', '.join(risks)}."


def _profiles(model: Any) -> str:
    discretizer = model.discretizer_
    if not discretizer.has_scorer:
        kind = type(discretizer).__name__
        return f"It has no scorer, and {discretizer.n_profiles_:,} profiles from {kind}."
    clusters = f", in {discretizer.n_profiles_:,} clusters" * (model.evidence_ is discretizer)
    return f"The scores come from {discretizer.cross_fitted_.name}{clusters}."


def _coins(model: Any) -> str:
    is_tossed = model.rule_.max(axis=1) < 1 - 1e-9
    if not is_tossed.any():
        return "It tosses no coin."
    share = model.training_prior_ @ model.problem_.likelihoods @ is_tossed
    between = quoted(model.classes_[model.rule_[is_tossed].any(axis=0)].tolist())
    return (
        f"Coins choose among {between} on profile {quoted(np.flatnonzero(is_tossed).tolist())}: "
        f"{share:.1%} of the training rows."
    )


def _chance(model: Any, sample: Sample) -> str:
    by_group = "" if sample.groups is None else " and counting each new group equally,"
    return f"With probability at least {1 - model.delta:g} over the sample,{by_group}"


def _cap(model: Any, sample: Sample, is_guaranteed: bool = True) -> str:
    cap = f"a share of at most {model.alpha:g} of it is called {model.other_!r}."
    promise = f"{_chance(model, sample)} {cap}" if is_guaranteed else "Its error is not guaranteed."
    return f"The protected class is {model.protected_!r}.\n{promise}"


def _errors(model: Any, y: Indices, said: Indices, k: int) -> str:
    is_wrong = said[y == k] != k
    return f"{is_wrong.sum():,} of {len(is_wrong):,} rows of {model.classes_.tolist()[k]!r}"


def _two_errors(model: Any, y: Indices, said: Indices) -> str:
    k = model.classes_.tolist().index(model.protected_)
    words, is_other = f"it gets {_errors(model, y, said, k)} wrong", y != k
    if not is_other.any():
        return f"{words}. Too few rows were left to measure its power."
    power = (said[is_other] != k).mean()
    return f"{words}, and {_errors(model, y, said, 1 - k)}.\nIts power is about {power:.2f}."


def _judged(words: str, model: Any, y: Indices, said: Indices) -> str:
    """With a warning if a coin would do as well: its shares of right answers sum to 1."""
    sizes, right = (np.bincount(y, w, len(model.classes_)) for w in (None, said == y))
    if sizes.min() < ENOUGH_TO_JUDGE or (right / sizes).sum() > 1 + 1e-9:
        return words
    warnings.warn(f"{NO_POWER} {words}", stacklevel=4)
    return f"{words} {NO_POWER}"
