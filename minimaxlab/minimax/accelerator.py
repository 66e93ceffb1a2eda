"""Solve the program of eq. (15) on the few decisions that are in doubt.

Near the least favorable prior, most profiles have one decision that is clearly best. Those with
the same one can be pooled, which leaves a small program. The gap shows whether that lost anything.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from scipy.optimize import minimize

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule, confusion_risks
from minimaxlab.minimax.programs import GAP, METHODS, admissible, as_rule, evidence, regret, unit_of

# From K x T likelihoods, the loss, a T x K table of the decisions that the rule may take, and
# settings for `linprog`.
Program = Callable[..., tuple[Prior, Rule]]


def accelerated(program: Program, problem: DiscreteProblem, box: Box) -> tuple[Prior, Rule]:
    """What `program` would give with every decision allowed, with its rule made admissible."""
    group = _same_evidence(problem)
    merged = DiscreteProblem(_pooled(problem.likelihoods, group), problem.loss / unit_of(problem))
    prior, rule = _by_any_method(program, merged, box)
    if prior @ _risks(merged, rule) < GAP:  # V is 0 everywhere, and no class should be left out
        prior = _middle(box)
    rule = admissible(merged, prior, rule)[group]
    # A profile that (almost) never occurs is all the same to the program: give it Bayes's choice.
    if (is_negligible := problem.likelihoods.sum(axis=0) < GAP / problem.n_profiles).any():
        rule[is_negligible] = problem.bayes_rule(prior)[is_negligible]
    return prior, rule


def _by_any_method(program: Program, problem: DiscreteProblem, box: Box) -> tuple[Prior, Rule]:
    """Near-twin classes can defeat one of HiGHS's methods, but seldom the next."""
    for how in METHODS[:-1]:
        with suppress(RuntimeError):
            prior, rule = _allow_more_and_more(partial(program, how=how), problem, box)
            if box.worst_risk(_risks(problem, rule)) - problem.bayes_risk(prior) <= 2 * GAP:
                return prior, rule
    return _allow_more_and_more(partial(program, how=METHODS[-1]), problem, box)


def _allow_more_and_more(
    program: Program, problem: DiscreteProblem, box: Box
) -> tuple[Prior, Rule]:
    """Allow the decisions nearest to a tie at a good guess, and more until the gap closes."""
    n_allowed = 6 * problem.n_classes + 2 * int(np.sqrt(problem.n_profiles))
    if problem.likelihoods.size <= max(n_allowed, 500):
        return _solve_pooled(program, problem, box, np.ones(problem.likelihoods.T.shape, bool))
    with warnings.catch_warnings():  # an older SLSQP may step outside the box, and say so
        warnings.filterwarnings("ignore", "Values in x were outside bounds")
        guess = _smoothed_optimum(problem, box)
    regrets = regret(problem, guess)
    is_allowed = np.eye(problem.n_classes, dtype=bool)[regrets.argmin(axis=1)]
    # Among near ties, a common profile gives the rule more room to move, so it comes first.
    mass = problem.likelihoods.sum(axis=0)[:, None] + GAP
    queue = np.argsort(np.where(is_allowed, np.inf, regrets / mass), axis=None)
    while True:
        is_allowed.flat[queue[:n_allowed]] = True
        prior, rule = _solve_pooled(program, problem, box, is_allowed)
        gap = box.worst_risk(_risks(problem, rule)) - problem.bayes_risk(prior)
        if gap <= GAP or is_allowed.all():
            return prior, rule
        # Also allow what Bayes would decide at this prior, the most doubtful first.
        is_missing = (problem.bayes_rule(prior) > 0) & ~is_allowed
        is_allowed.flat[queue[is_missing.flat[queue]][:n_allowed]] = True
        n_allowed *= 2


def _solve_pooled(
    program: Program, problem: DiscreteProblem, box: Box, is_allowed: Array
) -> tuple[Prior, Rule]:
    """Solve with one profile for each decision in place of all those that have no choice."""
    n_classes, has_choice = problem.n_classes, is_allowed.sum(axis=1) > 1
    group = np.where(has_choice, n_classes - 1 + has_choice.cumsum(), is_allowed.argmax(axis=1))
    pooled_allowed = np.vstack([np.eye(n_classes, dtype=bool), is_allowed[has_choice]])
    likelihoods = _pooled(problem.likelihoods, group, len(pooled_allowed))
    # Scaled, so that the likelihoods of a single profile are near 1.
    prior, rule = program(problem.n_profiles * likelihoods, problem.loss, pooled_allowed)
    return box.project(prior), as_rule(rule)[group]


def _pooled(likelihoods: Array, group: Indices, n_groups: int = 0) -> Array:
    return np.array([np.bincount(group, row, n_groups) for row in likelihoods])


def _risks(problem: DiscreteProblem, rule: Rule) -> Risks:
    """`conditional_risks`, without the time that it takes to check a user's rule."""
    return confusion_risks(problem.likelihoods @ rule, problem.loss)


def _middle(box: Box) -> Prior:
    """The prior of the box that is nearest to the uniform one."""
    return box.project(np.zeros(box.n_classes))


def _same_evidence(problem: DiscreteProblem) -> Indices:
    """A number for each profile, shared by those whose likelihoods are in the same ratios."""
    rows = np.ascontiguousarray(evidence(problem).T.round(13))
    return np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)[1]


def _smoothed_optimum(problem: DiscreteProblem, box: Box) -> Prior:
    """A guess at the least favorable prior: maximise V with its min softened, ever less."""
    mass, ratios = problem.likelihoods.sum(axis=0), evidence(problem)

    def minus_soft_value(prior: Prior, softness: float) -> tuple[float, Array]:
        costs = (problem.loss.T * prior) @ ratios
        least = costs.min(axis=0)
        weights = np.exp(np.maximum((least - costs) / softness, -50))
        total = weights.sum(axis=0)
        risks = (problem.loss * (problem.likelihoods @ (weights / total).T)).sum(axis=1)
        return -mass @ (least - softness * np.log(total)), -risks

    prior = _middle(box)
    for softness, precision in [(1e-1, 1e-4), (3e-3, 1e-5 / problem.n_profiles)]:
        prior = minimize(
            minus_soft_value,
            prior,
            args=(softness / problem.n_classes**2,),
            jac=True,
            method="SLSQP",
            bounds=np.column_stack([box.lower, box.upper]),
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1, "jac": np.ones_like},
            options={"ftol": precision, "maxiter": 60},
        ).x
    return box.project(prior)
