"""What the threshold and the classifier with several caps share: the steps of their theorem.

Hold rows out, fit a scorer without them, and cut at an order statistic of their scores.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from minimaxlab.checks import Array, Indices, InfeasibleError, quoted
from minimaxlab.classifiers.coins import grid_step, untied
from minimaxlab.classifiers.cross_fitting import CrossFitted
from minimaxlab.classifiers.policies import Cuts
from minimaxlab.classifiers.scorer import fit_scorer, is_fixed
from minimaxlab.classifiers.splits import apart_from, hold_out, training_part
from minimaxlab.inputs.sample import Sample
from minimaxlab.neyman_pearson.order_statistics import (
    held_out_size,
    least_held_out,
    safe_threshold,
    threshold_rank,
)

MOST_TESTED = 300  # rows or groups of an uncapped class, of which a quarter are held out


def part_rows(
    sample: Sample, caps: dict[int, float], delta: float, learns: bool, rng: np.random.Generator
) -> tuple[Sample, Sample]:
    """The held-out rows, which are independent in each capped class, and the training rows.

    If nothing `learns` from the capped class, all of its rows are held out.
    """
    sizes, is_free = sample.n_units, ~np.isin(sample.y, list(caps))
    parts, shared = {}, f", with delta shared among {len(caps)} caps" * (len(caps) > 1)
    verb = "Protecting" if (len(sizes), len(caps)) == (2, 1) else "Capping"
    for k, cap in caps.items():
        with naming(sample, f"{verb} {sample.classes.tolist()[k]!r}{shared}"):
            parts[k] = slice(held_out_size(int(sizes[k]), cap, delta) if learns else None)
            threshold_rank(parts[k].stop or sizes[k], cap, delta)  # it refuses too few rows
    if learns:
        parts |= {k: slice(min(n // 4, MOST_TESTED)) for k, n in enumerate(sizes) if k not in caps}
        held_out = hold_out(sample, parts, rng)
        training = training_part(sample, held_out)
        is_free[apart_from(sample, *held_out.values())] = False
    else:
        ((k, cap),) = caps.items()
        # The coins and the grid learn from the other rows, so some groups must be left for those.
        if len(apart_from(sample, np.flatnonzero(~is_free))) < is_free.sum() / 10:
            parts[k] = slice(max(least_held_out(cap, delta), sizes[k] * 9 // 10))
        held_out = hold_out(sample, parts, rng)
        training = sample.take(apart_from(sample, held_out[k]))
    rows = np.concatenate([*(held_out[k] for k in caps), np.flatnonzero(is_free)])
    return sample.take(rows), training


def fit_ranking(estimator: Any, training: Sample, seed: int) -> Any:
    """A scorer of two classes. Only the order of its scores counts, so it is not calibrated."""
    if estimator is None:
        return CrossFitted(random_state=seed).fit(training, None)
    scorer = fit_scorer(estimator, training, seed)
    if not is_fixed(estimator):
        _warn_if_fitted(estimator)
    elif hasattr(estimator, "fit") and not scorer.places:
        raise ValueError(
            f"A frozen scorer must be a classifier of {quoted(scorer.labels)}, but its classes are "
            f"[{quoted(scorer.known)}]. Otherwise give a function, such as "
            "lambda X: -scorer.decision_function(X), that points the right way."
        )
    return scorer


def uncut(evidence: Any, training: Sample, capped: list[int], offsets: Array) -> Cuts:
    """The part of the policy that the training rows settle."""
    K, no_cuts = len(training.classes), np.zeros(len(training.classes))
    policy = Cuts(np.array(capped), offsets, 1.0, untied(no_cuts, no_cuts, 1.0))
    some = np.argsort(np.isin(training.y, capped), kind="stable")[:500]
    scores = evidence.scores(training.rows.take(some)) if len(some) else np.zeros((0, K))
    if scores.shape[1] != K and (scores.shape[1], K) != (1, 2):
        raise ValueError(
            f"The scorer must score each of the {K} classes"
            f"{', or give one number for each row' * (K == 2)}. It gives {scores.shape[1]}."
        )
    return replace(policy, step=grid_step(policy.leads(scores)[2]))


def cut(
    policy: Cuts, scores: Array, draws: Array, y: Indices, caps: dict[int, float], delta: float
) -> Cuts:
    """The policy with each capped class's cut at the safe order statistic of its held-out leads."""
    (first, _, leads), cuts = policy.leads(scores), policy.cuts.copy()
    ranked = untied(leads, draws, policy.step)
    ranked.cell[first != y] = np.inf  # a row that is already lost is above any cut
    for k, cap in caps.items():
        cuts[k] = safe_threshold(ranked[y == k], cap, delta)
    return replace(policy, cuts=cuts)


@contextmanager
def naming(sample: Sample, what: str) -> Iterator[None]:
    """Open any refusal with what was being attempted."""
    try:
        yield
    except InfeasibleError as error:
        unit = "" if sample.groups is None else ", where a group counts as one row"
        raise InfeasibleError(f"{what}{unit}: {error}") from None


def _warn_if_fitted(estimator: Any) -> None:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return
    warnings.warn(
        "The scorer is already fitted, perhaps on these rows, so a fresh copy is fitted. To keep "
        "one that never saw them, pass sklearn.frozen.FrozenEstimator(scorer).",
        stacklevel=5,
    )
