"""The bookkeeping of Algorithm 1: its best prior, its averaged rule, and the gap between them."""

from dataclasses import dataclass, field

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import MinimaxSolution
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks


@dataclass(frozen=True, eq=False, repr=False)
class SubgradientSolution(MinimaxSolution):
    """The best prior visited, the average of the later Bayes rules, and the path that led there."""

    bound: float  #: what the corrected bound (18) promises for max V - `risk`
    priors: Array  #: N x K: the iterates
    risks: Array  #: V at each iterate
    supergradients: Array = field(repr=False)  #: N x K: the Bayes rule's risks at each iterate
    gaps: Array = field(repr=False)  #: `gap`, had the run stopped at each iterate
    bounds: Array = field(repr=False)  #: `bound`, likewise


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
