"""Each kind of fitted classifier in words: first what new rows can expect, and how surely."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from minimaxlab.checks import Array, Indices, quoted
from minimaxlab.inputs.sample import Sample
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import blind_coin
from minimaxlab.minimax.confidence import Measured, binomial_limits, worst_case_error

DELTA = 0.05  # of every limit in a summary
HANDFUL = 3  # errors; they decide a figure if they can raise it by a quarter
FEW_ROWS = 30  # in a class; below this, its risk is little more than a guess
ENOUGH_TO_JUDGE = 20  # rows of each class; with fewer, no power may be bad luck
NO_POWER = "This rule is no better than a coin."


def of_prior_rule(model: Any, held_out: Measured | None, estimated: Box | None) -> str:
    """An adapted rule is judged over the box of shares that were `estimated`."""
    box = getattr(model, "box_", Box(model.prior_, model.prior_))
    regret = f", and the regret {model.regret_:.3g}" if hasattr(model, "regret_") else ""
    fitted = box.worst_risk(model.conditional_risks_)
    table = f"On the table that it was fitted to, the risk is at most {fitted:.3g}{regret}."
    if estimated:
        table = f"It is adapted to shares of {shares_in(box, model.classes_)}. {table}"
    lines = *_expected(model, held_out, estimated or box), table, _profiles(model), _coins(model)
    return "\n".join(lines)


def of_threshold(model: Any, held_out: Sample, scores: Array, draws: Array) -> str:
    first, _, leads = model.policy_.leads(scores)
    n_tied = model.policy_.is_tied(first, leads)[first == held_out.y].sum()
    is_wrong = model.policy_.decide(scores, draws) != held_out.y
    lines = [
        *_power(model, held_out, is_wrong, DELTA),
        *_cap(model, held_out),
        _errors(model, "On held-out rows", held_out.y, is_wrong),
        f"The scores come from {model.evidence_.name}.",
        f"The threshold has rank {model.rank_:,} among {model.n_held_out_:,} held-out scores.",
        f"Coins split the {n_tied:,} that tie with it." if n_tied > 1 else "None ties with it.",
    ]
    return "\n".join(lines)


def of_vote(model: Any, chose: Sample, wrong: Array, is_guaranteed: bool) -> str:
    """`wrong` is each row's chance of an error. The rows chose among M voters, who share delta."""
    M, n = len(model.weights_), model.n_protected_
    how = "of which one is drawn for each row" if model.randomized else "with no coin"
    lines = [
        *_power(model, chose, wrong, DELTA / M),
        *_cap(model, chose, is_guaranteed),
        _errors(model, "Where its weights were chosen,", chose.y, wrong),
        f"The scores come from a vote of {M} classifiers, {how}.",
        f"Exact limits from {n:,} protected rows hold its error to {model.solution_.type1:.3g}."
        if model.randomized and is_guaranteed
        else f"The {model.constraint} constraint held the vote to {model.level_:.3g}, on {n:,} "
        "protected rows.",
    ]
    return "\n".join(lines)


def of_several_caps(model: Any, held_out: Sample, said: Indices) -> str:
    caps = ", ".join(f"{cap:g} for {label!r}" for label, cap in model.caps_.items())
    is_wrong, labels = said != held_out.y, model.classes_.tolist()
    free = [k for k, label in enumerate(labels) if label not in model.caps_]
    lines = [
        f"New rows can expect a share misclassified of at most {caps}.",
        f"The chance that a fit both succeeds and breaks a cap{_by_group(held_out)} is at most "
        f"{model.delta:g}.",
    ]
    rates = {k: _rate(held_out, is_wrong, k, DELTA) for k in free if k in held_out.y}
    for k in free:
        share = _ranged(*rates[k]) if k in rates else "unknown"
        lines += [f"The error on {labels[k]!r}, which has no cap, is {share}.", *_few(held_out, k)]
    if rates:  # a blind coin that keeps the caps has only so much left for the other classes
        left = 1 - sum(1 - cap for cap in model.caps_.values())
        power, _, least = (1 - np.array([*rates.values()])).sum(axis=0)
        lines += _against_a_capped_coin(power, least, left)
    lines.append(_errors(model, "On held-out rows", held_out.y, is_wrong))
    return "\n".join([*lines, f"The scores come from {model.evidence_.name}."])


def shares_in(box: Box, classes: np.ndarray) -> str:
    """The least and the largest share of each class."""
    reach, ranges = np.eye(len(classes)), []
    for k, label in enumerate(classes.tolist()):
        low, high = (f"{box.worst_prior(sign * reach[k])[k]:.2f}" for sign in (-1, 1))
        ranges.append(f"{low if low == high else f'{low} to {high}'} for {label!r}")
    return ", ".join(ranges)


def against_a_coin(what: str, risk: float, bound: float, coin: float) -> str:
    verdict = "beats" if bound < coin - 1e-9 else "may do no better than"
    verdict = "does no better than" if risk >= coin - 1e-9 else verdict
    return f"In {what}, it {verdict} a blind coin, which ignores X: {risk:.3g} against {coin:.3g}."


def of_a_handful(rows: Measured, box: Box, classes: np.ndarray) -> Iterator[str]:
    risks, sizes = np.nan_to_num(rows.risks), rows.sizes
    rises = (sizes > 0) * HANDFUL * np.ptp(rows.loss, axis=1) / sizes.clip(min=1)
    raised = np.minimum(risks + np.diag(rises), rows.loss.max(axis=1))
    worst = (box.worst_priors(raised) * raised).sum(axis=1)
    if worst[k := int(worst.argmax())] > 1.25 * box.worst_risk(risks):
        yield (
            f"A handful of rows decides the figure: up to {HANDFUL} more wrong among the "
            f"{sizes[k]:,.0f} independent rows of class {classes.tolist()[k]!r} could make it "
            f"{worst[k]:.3g}."
        )


def _expected(model: Any, rows: Measured | None, box: Box) -> Iterator[str]:
    where = "any class shares" if box.is_simplex else f"shares of {shares_in(box, model.classes_)}"
    if rows is None:
        yield f"No risk was measured on held-out rows, so that of new ones, at {where}, is unknown."
        return
    what, unsure = "risk" if box.is_one_prior else "worst-case risk", np.isnan(rows.risks)
    risks = np.where(unsure, rows.loss.mean(axis=1), rows.risks)
    errors = np.where(unsure, np.ptp(rows.loss, axis=1) / 2, rows.errors).round(12)
    # These rows also chose the rule, so that any class may be the flattered one: they share delta.
    risk, bound = box.worst_risk(risks), box.worst_risk(rows.limits(DELTA / len(risks)))
    error = round(worst_case_error(risks, errors, box), 12)
    yield f"New rows can expect a {what} of about {risk:.3g} ± {error:.2g}, at {where}."
    yield f"With about {1 - DELTA:.0%} confidence it is at most {max(bound, risk):.3g}."
    if bound >= (coin := blind_coin(model.problem_.loss, box).risk) - 1e-9:
        yield against_a_coin(what, risk, bound, coin)
    yield from of_a_handful(rows, box, model.classes_)
    each = [
        f"{'unknown' if np.isnan(risk) else f'{risk:.3g} ± {error:.2g}'} for {label!r}"
        for label, risk, error in zip(model.classes_.tolist(), rows.risks, errors, strict=True)
    ]
    yield f"Held-out risk ± one standard error: {', '.join(each)}."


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


def _power(model: Any, rows: Sample, wrong: Array, delta: float) -> Iterator[str]:
    if (k := model.classes_.tolist().index(model.other_)) not in rows.y:
        yield f"On new rows its power is unknown: too few of {model.other_!r} were left to measure."
        return
    power, low, high = _rate(rows, 1 - wrong, k, delta)
    yield f"On new rows its power is {_ranged(power, low, high)}."
    yield from _against_a_capped_coin(power, low, model.alpha)
    yield from _few(rows, k)


def _against_a_capped_coin(power: float, least: float, coin: float) -> Iterator[str]:
    if least <= coin:
        verdict = "does" if power <= coin else "may do"
        yield f"It {verdict} no better than a blind coin that keeps the cap, of power {coin:.3g}."


def _rate(rows: Sample, values: Array, k: int, delta: float) -> tuple[float, float, float]:
    """Their mean in class k, and its exact limits. A group counts as one row."""
    rate, n = np.mean(values[rows.y == k]), rows.sizes[k]
    low, high = binomial_limits(rate * n, n, delta / 2)
    return float(rate), float(low), float(high)


def _ranged(rate: float, low: float, high: float) -> str:
    """The limits are rounded outward."""
    low, high = np.floor(100 * low) / 100, np.ceil(100 * high) / 100
    return f"about {rate:.2f} ({low:.2f} to {high:.2f}, with {1 - DELTA:.0%} confidence)"


def _few(rows: Sample, k: int) -> Iterator[str]:
    if 0 < (n := len(np.unique(rows.units[rows.y == k]))) < FEW_ROWS:
        yield f"A handful of {rows.unit_name} decides that figure: it rests on {n}."


def _by_group(rows: Sample) -> str:
    return "" if rows.groups is None else ", counting each new group equally,"


def _cap(model: Any, rows: Sample, is_guaranteed: bool = True) -> Iterator[str]:
    yield f"The protected class is {model.protected_!r}."
    yield (
        f"With probability at least {1 - model.delta:g} over the sample{_by_group(rows) or ','} "
        f"a share of at most {model.alpha:g} of it is called {model.other_!r}."
        if is_guaranteed
        else "Its error is not guaranteed."
    )


def _errors(model: Any, where: str, y: Indices, wrong: Array) -> str:
    """With a warning if a coin would do as well: its shares of right answers sum to 1."""
    sizes, errors = (np.bincount(y, w, len(model.classes_)) for w in (None, wrong))
    each = zip(errors, sizes, model.classes_.tolist(), strict=True)
    counts = ", ".join(f"{e:,.0f} of {n:,} rows of {label!r}" for e, n, label in each)
    words = f"{where} it gets wrong {counts}."
    if sizes.min() < ENOUGH_TO_JUDGE or (1 - errors / sizes).sum() > 1 + 1e-9:
        return words
    warnings.warn(f"{NO_POWER} {words}", stacklevel=4)
    return f"{words} {NO_POWER}"
