"""Algorithm 1 of Gilet, Barbosa and Fillatre: climb V by projected subgradient steps."""

from collections.abc import Callable
from dataclasses import field

import numpy as np
from numpy.typing import ArrayLike

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box, box_for
from minimaxlab.minimax.exact import MinimaxSolution
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks
from minimaxlab.progress import progress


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
    gammas, prior = _step_sizes(steps, n_iter), box.project(_start(start, problem.n_classes))
    enough = -np.inf if tol is None else checks.non_negative(tol, "tol")

    path = Path(problem, box)
    for gamma in progress(gammas, "Algorithm 1"):
        g = problem.conditional_risks(problem.bayes_rule(prior))  # eq. (14)
        eta = max(1.0, float(np.linalg.norm(g)))
        path.add(prior, g, eta)
        if path.gaps[-1] <= enough:
            break
        prior = box.project(prior + gamma * g / eta)  # eq. (16)
    return path.solution(subgradient_bound(gammas[: len(path.etas)], path.etas))


def subgradient_bound(gammas: ArrayLike, etas: ArrayLike = 1.0, rho: float = 2**0.5) -> Array:
    """Bound (18) after each step: (rho^2 + sum gamma_n^2) / (2 sum gamma_n / eta_n).

    `rho` bounds the distance from the start to an optimum; no two priors are more than sqrt(2)
    apart. The paper prints the bound with every eta_n = 1, which fails for large losses.
    """
    gammas, etas = checks.numbers(gammas, "gammas", 1), checks.numbers(etas, "etas")
    return (rho**2 + np.cumsum(gammas**2)) / (2 * np.cumsum(gammas / etas))


def _start(start: ArrayLike | None, n_classes: int) -> Array:
    uniform = np.full(n_classes, 1 / n_classes)
    return checks.distributions(uniform if start is None else start, "start", n_classes)


def _step_sizes(steps: Callable[[int], float] | ArrayLike | None, n_iter: int) -> Array:
    n_iter = checks.count(n_iter, "n_iter")
    if steps is None:
        return 1 / np.arange(1.0, n_iter + 1)
    given = [steps(n) for n in range(1, n_iter + 1)] if callable(steps) else steps
    gammas = checks.numbers(given, "steps", 1)
    checks.refuse(gammas <= 0, gammas, "steps", "every step must be positive")
    return gammas[:n_iter]


class Path:
    """The iterates so far. Rules are averaged over the later half, with weights 1 / eta."""

    def __init__(self, problem: DiscreteProblem, box: Box) -> None:
        self.problem, self.box = problem, box
        self.etas: list[float] = []
        self.gaps: list[float] = []
        self._iterates: list[tuple[Prior, float, Risks]] = []
        self._best_risk = -np.inf
        self._sums = [np.zeros(problem.n_classes + 1)]  # running sums of (1, g) / eta

    def add(self, prior: Prior, g: Risks, eta: float) -> None:
        risk = float(prior @ g)  # eq. (1)
        self._best_risk = max(self._best_risk, risk)
        self._iterates.append((prior, risk, g))
        self._sums.append(self._sums[-1] + np.append(1, g) / eta)
        self.etas.append(eta)
        self.gaps.append(max(self.box.worst_risk(self._averaged_risks()) - self._best_risk, 0.0))

    def solution(self, bounds: Array) -> SubgradientSolution:
        priors, risks, supergradients = map(np.array, zip(*self._iterates, strict=True))
        later = range(len(priors) // 2, len(priors))
        rules = sum(self.problem.bayes_rule(priors[i]) / self.etas[i] for i in later)
        return SubgradientSolution(
            prior=priors[risks.argmax()],
            rule=rules / self._later_sums()[0],
            risk=self._best_risk,
            conditional_risks=self._averaged_risks(),
            gap=self.gaps[-1],
            bound=float(bounds[-1]),
            priors=priors,
            risks=risks,
            supergradients=supergradients,
            gaps=np.array(self.gaps),
            bounds=bounds,
        )

    def _later_sums(self) -> Array:
        return self._sums[-1] - self._sums[len(self.etas) // 2]

    def _averaged_risks(self) -> Risks:
        later = self._later_sums()
        return later[1:] / later[0]
