"""Exercises of lesson 09, on the type II error of the NP classifier."""

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.course.kit.exercise.code import CodeExercise
from minimaxlab.course.kit.exercise.kinds import ChoiceExercise, Mistake, NumberExercise, Question


def hinge_gamma(type1: Array, type2: Array, level: float) -> float:
    candidates = list(type2[type1 <= level])  # one base classifier alone
    for i in np.flatnonzero(type1 < level):
        for j in np.flatnonzero(type1 > level):
            share = (level - type1[i]) / (type1[j] - type1[i])  # the mix that spends the level
            candidates.append((1 - share) * type2[i] + share * type2[j])
    return min(candidates, default=np.inf)


def _gamma_cases() -> list[tuple]:
    by_hand = [
        ([0, 0.5], [1, 0.25], 0.125),
        ([0.25, 0.5], [0.5, 0.25], 0.25),  # met exactly
        ([0.25, 0.5], [0.5, 0.25], 0.125),  # not met
        ([0, 0.5], [1, 0.25], 0.75),  # not binding
        ([0.125, 0.5], [0.25, 0.5], 0.25),  # the safer one is also the better
        ([0, 0.25, 0.5], [1, 0.875, 0.25], 0.375),  # the middle one is no use
        ([0.25, 0.25, 0.75], [0.75, 0.5, 0], 0.5),  # a tie
    ]
    rng = np.random.default_rng(0)
    drawn = [(np.sort(rng.random(m)), np.sort(rng.random(m))[::-1], 0.6) for m in (5, 8)]
    shuffled = [(np.roll(type1, 2), np.roll(type2, 2), level) for type1, type2, level in drawn]
    return [(np.array(a, float), np.array(b, float), level) for a, b, level in by_hand + shuffled]


def _joining_neighbours(type1: Array, type2: Array, level: float) -> float:
    order = type1.argsort()
    return float(np.interp(level, type1[order], type2[order], left=np.inf))


def _mixing_only(type1: Array, type2: Array, level: float) -> float:
    pairs = [[i, j] for i in np.flatnonzero(type1 <= level) for j in np.flatnonzero(type1 > level)]
    return min((_joining_neighbours(type1[p], type2[p], level) for p in pairs), default=np.inf)


def two_rises(nu0: float = 0.6 - 0.4, floor: float = 1 / np.e) -> list[float]:
    return [np.e * 0.05 / (nu0 - 0.05), (np.e - floor) * 0.05 / nu0]


def millions_of_rows(ceiling: float = 2, room: float = (1 - 0.25) * 0.2) -> float:
    return (4 * ceiling * 13.85 / (room * 0.1)) ** 2 / 1e6


def zhang_sides() -> list[float]:
    best, type2, floor = 0.2, 0.3, 1 / np.e
    surrogate_type2 = type2 * 1 + (1 - type2) * floor
    return [type2 - best, surrogate_type2 - (floor + (1 - floor) * best)]


def thousands_of_rows(margin: float = 0.1 * 0.1 / 2) -> float:
    return np.log(10 / 0.05) / (2 * margin**2) / 1000


ALL = [
    CodeExercise(
        name="hinge_gamma",
        solve=hinge_gamma,
        cases=_gamma_cases,
        tolerance=1e-6,
        mistakes=[
            Mistake(
                lambda type1, type2, level: type2[type1 <= level].min(initial=np.inf),
                "You pick one base classifier. A vote may mix one that is under the level with "
                "one that is over it, which is what makes gamma convex.",
            ),
            Mistake(
                lambda type1, type2, level: hinge_gamma(2 * type1, 2 * type2, level),
                "You double the errors. Use them as they are given.",
            ),
            Mistake(
                _joining_neighbours,
                "You join neighbouring points. The best mix may skip a poor classifier, or use "
                "one alone: try every pair.",
            ),
            Mistake(
                _mixing_only,
                "You always spend the whole level. It is a cap, not a target: one classifier "
                "under it may beat every mix.",
            ),
            Mistake(
                lambda type1, type2, level: hinge_gamma(type1, type2, level - 1e-12),
                "A type I error equal to the level is allowed: use <=.",
            ),
            Mistake(
                lambda type1, type2, level: hinge_gamma(type1, type2, max(level, type1.min())),
                "When no vote meets the level, gamma is infinite: return np.inf.",
            ),
        ],
        hints=[
            "The best vote is one classifier that meets the level, or a mix of two that meets it "
            "exactly.",
            "If `type1[i] < level < type1[j]`, the weight on `j` is "
            "`(level - type1[i]) / (type1[j] - type1[i])`. Try every such pair.",
        ],
        explanation="The votes fill the convex hull of the M points (type I, type II). Gamma "
        "follows the hull's lower edge down to its lowest point, and is flat from there on.",
    ),
    NumberExercise(
        name="two_rises",
        solve=two_rises,
        mistakes=[
            Mistake(two_rises()[::-1], "Right numbers, wrong order: the looser bound is first."),
            Mistake(
                two_rises(nu0=0.4),
                "0.4 is the safest vote's error. The room nu_0 is how far that lies below alpha.",
            ),
            Mistake(
                two_rises(nu0=0.6),
                "The room nu_0 is all of alpha only if some vote has no surrogate type I error.",
            ),
            Mistake(two_rises(floor=0), "Only the hinge has floor 0. Here phi(-1) is 1/e."),
        ],
        hints=[r"$\nu_0 = 0.6 - 0.4$, $\varphi(1) = e$ and $\varphi(-1) = 1/e$."],
        explanation=r"With $\nu_0 = 0.2$, the looser bound is $e \times 0.05 / 0.15$, and the "
        r"tighter one is $(e - 1/e) \times 0.05 / 0.2$. Neither needs anything else about the "
        "population, which is why both are so cautious.",
    ),
    NumberExercise(
        name="millions_of_rows",
        solve=millions_of_rows,
        tolerance=0.6,
        mistakes=[
            Mistake(millions_of_rows() * 1e6, "That is the number of rows. Give it in millions."),
            Mistake(millions_of_rows(ceiling=1), "For the hinge, phi(1) is 2, not 1."),
            Mistake(
                millions_of_rows(room=0.05), "The room is (1 - epsilon) alpha: 0.15, not 0.05."
            ),
            Mistake(millions_of_rows(room=0.2), "You left out the factor 1 - epsilon."),
            Mistake(
                (4 * 13.85 / 0.15) ** 2 / 1e6,
                "That is too few. Did you stop where the theorem starts to apply, or forget to "
                "square? Set the first term equal to 0.1, and solve for N-.",
            ),
        ],
        hints=[r"Solve $4 \varphi(1) \tau / ((1 - \varepsilon) \alpha \sqrt{N^-}) = 0.1$."],
        explanation=r"$\sqrt{N^-} = 4 \times 2 \times 13.85 / (0.15 \times 0.1) \approx 7387$, so "
        "the clinic needs about 55 million sick patients. Halving the target multiplies that by 4.",
    ),
    ChoiceExercise(
        name="what_the_cliff_shows",
        correct="b",
        mistakes=[
            Mistake(
                "a",
                "The theorem is about a drawn vote's errors, or a summed vote's surrogate ones. "
                "Those are straight lines here, with no jump.",
            ),
            Mistake("c", "No sample appears in the proof. The jump is in the population itself."),
            Mistake(
                "d",
                "The proposition says that one such population exists. In others the true errors "
                "move smoothly, and a small margin costs little.",
            ),
        ],
        hints=["Which error does each result speak of, and for which populations?"],
        explanation="A bound that holds for every population must hold for this one, where the "
        "true excess is α however small the margin. The jump comes from taking the sign of the "
        "sum. A drawn vote has none, and nor has the surrogate error.",
    ),
    NumberExercise(
        name="zhang_sides",
        solve=zhang_sides,
        tolerance=0.002,
        mistakes=[
            Mistake(
                [0.1, 0.3 + 0.7 / np.e - 0.2],
                "You took the infimum to be b. That needs a floor of 0, and here "
                "even a correct score pays phi(-1).",
            ),
            Mistake(
                [0.1, 0.1],
                "The two are equal once the right side is divided by 1 - phi(-1). Give it before "
                "that division.",
            ),
            Mistake(
                [0.1, 0.3 * np.e + 0.7 / np.e - (0.2 + 0.8 / np.e)],
                "This score is wrong by a hair, so each error costs phi(0) = 1, not phi(1).",
            ),
            Mistake(zhang_sides()[::-1], "Right numbers, wrong order: the true excess is first."),
        ],
        hints=[
            r"A healthy patient costs $\varphi(-h)$: $1/e$ where $h = 1$, and 1 where $h$ is "
            "just below 0.",
            r"The infimum is $\varphi(-1) + (1 - \varphi(-1))\, b$.",
        ],
        explanation=r"$R_\varphi^+ = 0.3 + 0.7/e$ and the infimum is $0.2 + 0.8/e$, so the "
        r"claim reads $0.1 \le 0.063$. Dividing the right side by $1 - 1/e$ gives 0.1: "
        "the proposition cannot be improved.",
    ),
    NumberExercise(
        name="rise_of_gamma",
        solve=lambda: 0.3 + 0.02 / (0.1 - 0.02),
        mistakes=[
            Mistake(0.25, "That is the rise. Add it to γ(0.1)."),
            Mistake(0.5, "The room is not all of α: the safest vote already misses 0.02."),
            Mistake(1.3, "0.02 is the safest vote's error. The room is how far that is below α."),
            Mistake(
                0.75 * 0.3 + 0.25,
                "That is true, and sharper than the proposition: you kept a term that it drops. "
                "Give the proposition's own bound.",
            ),
        ],
        hints=[r"The room is $\nu_0 = 0.1 - 0.02$, and $\nu = 0.1 - 0.08$."],
        explanation=r"$\nu / \nu_0 = 0.02 / 0.08 = 0.25$, so $\gamma(0.08) \le 0.3 + 0.25$. We "
        "used up a quarter of the room, and so can lose at most a quarter of the healthy.",
    ),
    NumberExercise(
        name="rows_for_an_excess",
        solve=thousands_of_rows,
        tolerance=1,
        mistakes=[
            Mistake(
                1000 * thousands_of_rows(), "That is the number of rows. Give it in thousands."
            ),
            Mistake(
                thousands_of_rows(0.01), "The level is lowered by twice the margin: keep the 2."
            ),
            Mistake(2 * thousands_of_rows(), "The margin has 2N under the root, and not N."),
            Mistake(np.log(400) / 0.05, "This margin has log(M / δ), and not log(2M / δ)."),
            Mistake(thousands_of_rows(0.05), "The first term divides the margin by the room, 0.1."),
        ],
        hints=[r"$2 d^- / 0.1 = 0.1$ gives $d^-$. Then solve the margin's formula for $N^-$."],
        explanation=r"$d^- = 0.005$, so $N^- = \log 200 / (2 \times 0.005^2)$, about 106,000. The "
        "cap alone needs very few rows. It is the promise about the excess that is dear.",
    ),
    Question(
        name="printed_t1_stays",
        hints=[
            r"Show that $R_\varphi^- = 2\alpha(1 - \lambda)$ and $R_\varphi^+ = 2 - R_\varphi^-$.",
            r"Which $\lambda$ have $R^- \le \alpha$? Which have $R_\varphi^- \le \alpha$?",
        ],
        explanation=r"""
        The mean score is $-1 + 2\alpha(1 - \lambda)$ in both classes. The hinge is linear on
        $[-1, 1]$, so $R_\varphi^- = 2\alpha(1 - \lambda)$ and $R_\varphi^+ = 2 - R_\varphi^-$.

        Every $\lambda$ has $R^- \le \alpha$. So the minimum under the true constraint is
        at $\lambda = 0$, where
        $R_\varphi^+ = 2 - 2\alpha$. But with probability $1 - \delta$ the NP classifier has
        $R_\varphi^- \le \alpha$, and then $R_\varphi^+ \ge 2 - \alpha$. That $T_1$ is at
        least $\alpha$ at every sample size.

        Under $R_\varphi^- \le \alpha$ the minimum is $\gamma(\alpha) = 2 - \alpha$, and $T_1$ is
        the excess. The vote $h_1$ has $R_\varphi^- = 0$, so the oracle inequality applies with
        $\varepsilon = 0$, and $T_1$ tends to 0. The sum is unchanged: the missing $\alpha$ has
        moved into $T_2$, where the costs that data cannot remove belong.
        """,
        points=[
            r"Both hinge errors are found as functions of $\lambda$.",
            r"Under the true constraint, the least $R_\varphi^+$ is $2 - 2\alpha$.",
            r"The NP classifier has $R_\varphi^+ \ge 2 - \alpha$, so that $T_1 \ge \alpha$.",
            "Under the surrogate constraint, $T_1$ is the excess, which tends to 0.",
        ],
    ),
]
