"""Algorithm 1 of Gilet, Barbosa and Fillatre: climb V by projected subgradient steps."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.exact import MinimaxSolution
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.progress import progress


@dataclass(frozen=True, eq=False, repr=False)
class SubgradientSolution(MinimaxSolution):
    """The best prior visited, the average of the later Bayes rules, and the path that led there."""

    bound: float  #: what the corrected bound (18) promises for max V - `risk`
    priors: Array  #: N x K: the iterates
    risks: Array  #: V at each iterate
    supergradients: Array = field(repr=False)  #: N x K: the Bayes rule's risks at each iterate
    gaps: Array = field(repr=False)  #: `gap`, had the run stopped at each iterate
    bounds: Array = field(repr=False)  #: `bound`, likewise


def projected_subgradient(
    problem: DiscreteProblem,
    box: Box | None = None,
    *,
    start: ArrayLike | None = None,
    n_iter: int = 1000,
    tol: float | None = None,
    steps: Callable[[int], float] | ArrayLike | None = None,
) -> SubgradientSolution:
    """Maximise V over the box by eq. (16): prior <- project(prior + gamma_n g / eta_n).

    It departs from the paper's listing in three ways. The start is projected, or the answer
    could lie outside the box. The rule is the average of the Bayes rules over the later half of
    the run, weighted by 1 / eta_n, since a single Bayes rule is rarely minimax. And the run can
    stop on the gap, which closes long before bound (18) does.

    Parameters
    ----------
    start : prior, optional
        Uniform by default. The paper starts from the training proportions.
    n_iter : int
        N, the most iterations to run.
    tol : float, optional
        Stop as soon as the gap is at most `tol`.
    steps : function of n = 1, 2, ..., or N numbers, optional
        The positive steps gamma_n. The default is 1 / n.

    Examples
    --------
    >>> run = projected_subgradient(DiscreteProblem([[0.8, 0.2], [0.4, 0.6]]))
    >>> run.prior.round(2), round(run.risk, 3), run.gap < 0.001
    (array([0.33, 0.67]), 0.333, True)
    """
    box = box_for(problem.n_classes, box)
    gammas = _step_sizes(steps, checks.count(n_iter, "n_iter"))
    if start is None:
        start = np.full(problem.n_classes, 1 / problem.n_classes)
    if tol is not None:
        checks.non_negative(tol, "tol")

    prior = box.project(checks.distributions(start, "start", problem.n_classes))
    best_risk, best_prior = -np.inf, prior
    sums = [np.zeros(problem.n_classes + 1)]  # running sums of (1, g) / eta
    path = []
    for n, gamma in enumerate(progress(gammas, "Algorithm 1"), start=1):
        g = problem.conditional_risks(problem.bayes_rule(prior))  # eq. (14)
        risk = float(prior @ g)  # eq. (1)
        if risk > best_risk:
            best_risk, best_prior = risk, prior
        eta = max(1.0, float(np.linalg.norm(g)))

        sums.append(sums[-1] + np.append(1, g) / eta)
        later = sums[n] - sums[n // 2]
        later_risks = later[1:] / later[0]  # those of the averaged rule
        gap = max(box.worst_risk(later_risks) - best_risk, 0.0)
        path.append((prior, risk, g, eta, gap))
        if tol is not None and gap <= tol:
            break

        prior = box.project(prior + gamma * g / eta)  # eq. (16)

    priors, risks, supergradients, etas, gaps = map(np.array, zip(*path, strict=True))
    rule = sum(problem.bayes_rule(priors[i]) / etas[i] for i in range(n // 2, n)) / later[0]
    bounds = subgradient_bound(gammas[:n], etas)
    return SubgradientSolution(
        prior=best_prior,
        rule=rule,
        risk=best_risk,
        conditional_risks=later_risks,
        gap=gap,
        bound=float(bounds[-1]),
        priors=priors,
        risks=risks,
        supergradients=supergradients,
        gaps=gaps,
        bounds=bounds,
    )


def subgradient_bound(gammas: ArrayLike, etas: ArrayLike = 1.0, rho: float = 2**0.5) -> Array:
    """Bound (18) after each step: (rho^2 + sum gamma_n^2) / (2 sum gamma_n / eta_n).

    `rho` bounds the distance from the start to an optimum; no two priors are more than sqrt(2)
    apart. The paper prints the bound with every eta_n = 1, which fails for large losses.
    """
    gammas, etas = checks.numbers(gammas, "gammas", 1), checks.numbers(etas, "etas")
    return (rho**2 + np.cumsum(gammas**2)) / (2 * np.cumsum(gammas / etas))


def _step_sizes(steps: Callable[[int], float] | ArrayLike | None, n_iter: int) -> Array:
    if steps is None:
        return 1 / np.arange(1.0, n_iter + 1)
    listed = [steps(n) for n in range(1, n_iter + 1)] if callable(steps) else steps
    gammas = checks.numbers(listed, "steps", 1)
    checks.refuse(gammas <= 0, gammas, "steps", "every step must be positive")
    return gammas[:n_iter]
