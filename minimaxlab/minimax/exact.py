"""The exact minimax rule, by linear programming over the few decisions that are in doubt."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import OptimizeResult, linprog, minimize

from minimaxlab.checks import Array, Indices
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule
from minimaxlab.results import Result

Mask = NDArray[np.bool_]  # T x K: the decisions that a program may change

GAP = 1e-8  # relative to the largest loss, like every risk in the helpers below
HIGHS_OPTIONS = {
    "presolve": False,  # it takes longer than these programs do
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}


@dataclass(frozen=True, eq=False, repr=False)
class MinimaxSolution(Result):
    """A least favorable prior, a minimax rule, and the certificate that ties them.

    No rule has a worst-case risk below `risk`, and that of `rule` is `risk + gap`.
    """

    prior: Prior  #: the least favorable prior in the box
    rule: Rule  #: T x K decision probabilities
    risk: float  #: V(prior)
    conditional_risks: Risks  #: those of `rule`
    gap: float  #: the worst-case risk of `rule` over the box, minus V(prior)


def solve_minimax(problem: DiscreteProblem, box: Box | None = None) -> MinimaxSolution:
    """Solve eq. (15), max V(prior) over the box, and find the rule that goes with it.

    The rule minimises the worst-case risk over the box (by default, over all priors). It may
    randomise on a few profiles. It is admissible: no rule is as good on every class and better
    on one. The gap is at most 1e-7 times the largest loss.

    Examples
    --------
    >>> solve_minimax(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]))
    MinimaxSolution(
        prior=[0.3333, 0.6667],
        rule=[[0.8333, 0.1667], [0, 1]],
        risk=0.3333,
        conditional_risks=[0.3333, 0.3333],
        gap=0,
    )
    """
    box = box_for(problem.n_classes, box)
    merged, group = _merge_alike(problem)
    prior, rule = _saddle_point(merged, box)
    rule = _admissible(merged, prior, rule)[group]
    # A profile that (almost) never occurs is all the same to the programs: give it Bayes's choice.
    is_negligible = problem.likelihoods.sum(axis=0) < GAP / problem.n_profiles
    rule[is_negligible] = problem.bayes_rule(prior)[is_negligible]

    risk, risks = problem.bayes_risk(prior), problem.conditional_risks(rule)
    gap = max(box.worst_risk(risks) - risk, 0.0)
    if gap > 10 * GAP * problem.loss.max():
        raise RuntimeError(f"HiGHS stopped at a gap of {gap:.2g}, so the rule is not certified.")
    return MinimaxSolution(prior, rule, risk, risks, gap)


def _merge_alike(problem: DiscreteProblem) -> tuple[DiscreteProblem, Indices]:
    """Merge profiles that are the same evidence, and number each by its group.

    The largest loss becomes 1, because HiGHS's tolerances are absolute.
    """
    rows = np.ascontiguousarray(_evidence(problem).T.round(13))
    _, group = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)
    likelihoods = [np.bincount(group, weights=row) for row in problem.likelihoods]
    return DiscreteProblem(likelihoods, problem.loss / (problem.loss.max() or 1)), group


def _evidence(problem: DiscreteProblem) -> Array:
    """K x T: each profile's likelihoods, scaled to sum to 1. Only their ratios decide."""
    mass = problem.likelihoods.sum(axis=0)
    return problem.likelihoods / np.where(mass > 0, mass, 1)


def _saddle_point(problem: DiscreteProblem, box: Box) -> tuple[Prior, Rule]:
    """Free the decisions nearest to a tie at a good guess, and more until the gap closes."""
    n_free = 6 * problem.n_classes + 2 * int(np.sqrt(problem.n_profiles))
    guess = box.project(np.zeros(problem.n_classes))
    if problem.likelihoods.size > max(n_free, 500):
        guess = _smoothed_optimum(problem, box, guess)
    else:
        n_free = problem.likelihoods.size
    start = problem.bayes_rule(guess)
    doubt = np.where(start > 0, np.inf, _regret(problem, guess))
    queue = np.argsort(doubt, axis=None)
    free = np.zeros(doubt.shape, bool)
    while True:
        free.flat[queue[:n_free]] = True
        prior, rule = _restricted_game(problem, box, start, free)
        gap = box.worst_risk(problem.conditional_risks(rule)) - problem.bayes_risk(prior)
        if gap <= GAP or free.all():
            return prior, rule
        # Also free what Bayes would change at this prior, the most doubtful first.
        missing = (problem.bayes_rule(prior) > start) & ~free
        free.flat[queue[missing.flat[queue]][:n_free]] = True
        n_free *= 2


def _smoothed_optimum(problem: DiscreteProblem, box: Box, prior: Prior) -> Prior:
    """A guess at the least favorable prior: maximise V with its min softened, ever less."""
    mass, evidence = problem.likelihoods.sum(axis=0), _evidence(problem)

    def minus_soft_value(prior: Prior, softness: float) -> tuple[float, Array]:
        costs = (problem.loss.T * prior) @ evidence
        least = costs.min(axis=0)
        weights = np.exp(np.maximum((least - costs) / softness, -50))
        total = weights.sum(axis=0)
        risks = (problem.loss * (problem.likelihoods @ (weights / total).T)).sum(axis=1)
        return -mass @ (least - softness * np.log(total)), -risks

    for softness in np.array([1e-1, 3e-3]) / problem.n_classes**2:
        prior = minimize(
            minus_soft_value,
            prior,
            args=(softness,),
            jac=True,
            method="SLSQP",
            bounds=np.column_stack([box.lower, box.upper]),
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1, "jac": np.ones_like},
            options={"ftol": 1e-5 / problem.n_profiles, "maxiter": 60},
        ).x
    return box.project(prior)


def _regret(problem: DiscreteProblem, prior: Prior) -> Array:
    """T x K: how much more each decision costs than the best one, per unit of likelihood."""
    costs = (_evidence(problem).T * prior) @ problem.loss
    return costs - costs.min(axis=1, keepdims=True)


def _restricted_game(
    problem: DiscreteProblem, box: Box, start: Rule, free: Mask
) -> tuple[Prior, Rule]:
    """The minimax rule among those that differ from `start` only by `free` decisions.

    By duality, the worst risk over the box is the least z + upper @ u - lower @ v with u, v >= 0
    and R_k <= z + u_k - v_k. The multipliers of those K constraints are Nature's prior.
    """
    moves = _Moves(problem, start, free)
    identity = np.eye(problem.n_classes)
    rule, result = moves.solve(
        cost=np.concatenate([np.zeros(moves.size), [1], box.upper, -box.lower]),
        extra_columns=np.hstack([-np.ones((problem.n_classes, 1)), -identity, identity]),
        allowance=-problem.conditional_risks(start),
    )
    return box.project(-result.ineqlin.marginals), rule


def _admissible(problem: DiscreteProblem, prior: Prior, rule: Rule) -> Rule:
    """Lower the sum of the class-conditional risks as far as possible, raising none of them.

    A rule that beats a Bayes rule is Bayes too, so only decisions tied at `prior` can help.
    """
    # Improving class k by d lowers the risk at `prior` by prior[k] * d, which cannot pass V.
    excess = problem.risk(rule, prior) - problem.bayes_risk(prior)
    if abs(excess) + 1e-15 < GAP * prior.min():
        return rule
    moves = _Moves(problem, rule, free=_regret(problem, prior) <= 1e-7)
    if moves.size == 0:
        return rule
    no_columns, no_rise = np.empty((problem.n_classes, 0)), np.zeros(problem.n_classes)
    return moves.solve(moves.effects.sum(axis=0), no_columns, no_rise)[0]


class _Moves:
    """Linear programs whose variables move probability between the decisions of a rule."""

    def __init__(self, problem: DiscreteProblem, rule: Rule, free: Mask) -> None:
        free = free | (rule > 0)
        self.rule, self.scale = rule, problem.n_profiles  # brings likelihoods near 1
        self.profiles, self.decisions = np.nonzero(free & (free.sum(axis=1) > 1)[:, None])
        self.size = len(self.profiles)
        # effects[k, i]: what a unit of move i adds to R_k
        likelihoods = self.scale * problem.likelihoods[:, self.profiles]
        self.effects = likelihoods * problem.loss[:, self.decisions]

    def solve(
        self, cost: Array, extra_columns: Array, allowance: Risks
    ) -> tuple[Rule, OptimizeResult]:
        """Minimise `cost`, with the change in the risks plus extra_columns @ extra <= allowance.

        The extra variables are non-negative, and the moves on each profile sum to 0.
        """
        now = self.rule[self.profiles, self.decisions]
        moved, rows = np.unique(self.profiles, return_inverse=True)
        balance = (np.ones(self.size), (rows, np.arange(self.size)))
        extra_bounds = np.tile([0, np.inf], (extra_columns.shape[1], 1))
        result = linprog(
            cost,
            A_ub=np.hstack([self.effects, extra_columns]),
            b_ub=self.scale * allowance,
            A_eq=sparse.coo_array(balance, shape=(len(moved), len(cost))),
            b_eq=np.zeros(len(moved)),
            bounds=np.vstack([np.column_stack([-now, 1 - now]), extra_bounds]),
            options=HIGHS_OPTIONS,
        )
        if not result.success:
            raise RuntimeError(f"HiGHS could not solve the minimax program: {result.message}")
        rule = self.rule.copy()
        rule[self.profiles, self.decisions] += result.x[: self.size]
        rule[rule < 1e-12] = 0
        return rule / rule.sum(axis=1, keepdims=True), result
