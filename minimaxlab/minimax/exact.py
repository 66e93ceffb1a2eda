"""The exact minimax rule: eq. (15) is a linear program."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from minimaxlab.checks import Array
from minimaxlab.minimax.accelerator import accelerated
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule
from minimaxlab.minimax.programs import GAP, require_solved
from minimaxlab.records import Record


class MinimaxSolution(Record):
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

    V is a sum over the profiles t of the least cost lambda_lt(prior) of a decision l. So::

        maximise sum_t v_t,  with v_t <= lambda_lt(prior) for all t and l, and prior in the box.

    The multipliers of those constraints are the rule, which has the least worst-case risk over
    the box (by default, over all priors). It may randomise on a few profiles. The gap is at most
    1e-7 times the largest loss. The rule is then made admissible, as far as rounding allows: no
    rule is as good on every class and better on one.

    Examples
    --------
    >>> solution = solve_minimax(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]))
    >>> solution.prior.round(3), solution.rule[:, 1].round(3), round(solution.risk, 3)
    (array([0.333, 0.667]), array([0.167, 1.   ]), 0.333)
    """
    box = box_for(problem.n_classes, box)

    def program(
        likelihoods: Array, loss: Array, is_allowed: Array, how: dict
    ) -> tuple[Prior, Rule]:
        (K, T), (t, decision) = likelihoods.shape, np.nonzero(is_allowed)
        lambdas = likelihoods.T[t] * loss.T[decision]  # times the prior, a row is one lambda_lt
        v = sparse.coo_array((np.ones(len(t)), (np.arange(len(t)), t)))  # and this picks its v_t
        is_prior = np.arange(K + T) < K  # the variables are the prior, then v
        result = linprog(
            np.where(is_prior, 0, -1),  # maximise sum_t v_t
            A_ub=sparse.hstack([-lambdas, v]),  # v_t <= lambda_lt
            b_ub=np.zeros(len(t)),
            A_eq=[is_prior],  # the prior sums to 1
            b_eq=[1],
            bounds=[*zip(box.lower, box.upper, strict=True), *[(None, None)] * T],
            **how,
        )
        rule = np.zeros((T, K))
        rule[t, decision] = -require_solved(result).ineqlin.marginals
        return result.x[is_prior], rule

    # Allowing every decision would do. It is faster to allow only those that are in doubt.
    return _certified(problem, box, *accelerated(program, problem, box))


def _certified(problem: DiscreteProblem, box: Box, prior: Prior, rule: Rule) -> MinimaxSolution:
    risk, risks = problem.bayes_risk(prior), problem.conditional_risks(rule)
    gap = max(box.worst_risk(risks) - risk, 0.0)
    if gap > 10 * GAP * problem.loss.max():
        raise RuntimeError(f"HiGHS stopped at a gap of {gap:.2g}, so the rule is not certified.")
    return MinimaxSolution(prior, rule, risk, risks, gap)
