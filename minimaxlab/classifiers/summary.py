"""A fitted Bayes or minimax classifier, in words."""

from typing import Any

import numpy as np

from minimaxlab.checks import Array, quoted
from minimaxlab.minimax.box import Box


def in_words(model: Any, held_out: tuple[Array, Array] | None) -> str:
    """`held_out` has each class's risk, and its standard error."""
    lines = _promise(model), _held_out(model, held_out), _profiles(model), _coins(model)
    return "\n".join(lines)


def shares_in(box: Box, classes: np.ndarray) -> str:
    """The least and the largest share of each class."""
    reach, ranges = np.eye(len(classes)), []
    for k, label in enumerate(classes.tolist()):
        low, high = (f"{box.worst_prior(sign * reach[k])[k]:.2f}" for sign in (-1, 1))
        ranges.append(f"{low if low == high else f'{low} to {high}'} for {label!r}")
    return ", ".join(ranges)


def _promise(model: Any) -> str:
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
    if not hasattr(discretizer, "estimator_"):
        kind = type(discretizer).__name__
        return f"It has no scorer, and {discretizer.n_profiles_:,} profiles from {kind}."
    clusters = (
        f", in {discretizer.n_profiles_:,} clusters" if model.evidence_ is discretizer else ""
    )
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
