"""Exercises of lesson 13, on estimating a prior, on regret, and on testing a batch."""

from collections.abc import Callable

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.course.kit.exercise.code import CodeExercise
from minimaxlab.course.kit.exercise.kinds import ChoiceExercise, Mistake, NumberExercise, Question


def _share(flagged: float, of_healthy: float, of_sick: float) -> float:
    return (flagged - of_healthy) / (of_sick - of_healthy)


def em_step(likelihoods: Array, counts: Array, prior: Array) -> Array:
    joint = prior[:, None] * likelihoods
    posterior = joint / joint.sum(axis=0)  # each profile's column sums to 1
    return posterior @ counts / counts.sum()


def _em_cases() -> list[tuple]:
    rng = np.random.default_rng(0)
    cases = [(np.array([[0.8, 0.2], [0.4, 0.6]]), np.array([68, 32]), np.array([0.2, 0.8]))]
    for K, T in [(2, 3), (3, 2), (3, 3), (4, 7)]:
        cases += [(rng.dirichlet([2] * T, K), rng.integers(0, 40, T), rng.dirichlet([2] * K))]
    return cases


def corrected_chances(chances: Array, old: Array, new: Array) -> Array:
    weighted = chances * new / old
    return weighted / weighted.sum(axis=1, keepdims=True)


def _correction_cases() -> list[tuple]:
    rng = np.random.default_rng(0)
    cases = [(np.array([[0.5, 0.5], [0.9, 0.1]]), np.array([0.8, 0.2]), np.array([0.4, 0.6]))]
    shapes = [(1, 2), (3, 3), (5, 2), (4, 3)]
    return cases + [(rng.dirichlet([2] * K, n), *rng.dirichlet([3] * K, 2)) for n, K in shapes]


def _regrets(risks: Array, corners: Array, likelihoods: Array) -> Array:
    return corners @ risks - [1 - (u[:, None] * likelihoods).max(axis=0).sum() for u in corners]


def largest_regret(risks: Array, corners: Array, likelihoods: Array) -> float:
    regrets = []
    for prior in corners:
        least = 1 - (prior[:, None] * likelihoods).max(axis=0).sum()  # V, for the 0-1 loss
        regrets.append(prior @ risks - least)
    return max(regrets)


def _regret_cases() -> list[tuple]:
    rng = np.random.default_rng(1)
    scan, corners = np.array([[0.8, 0.2], [0.4, 0.6]]), np.array([[0.9, 0.1], [0.5, 0.5]])
    cases = [(np.array([0.2, 0.4]), corners, scan), (np.array([0.0, 1]), corners, scan)]
    for K, T, n_corners in [(2, 3, 2), (2, 4, 2), (3, 4, 3), (3, 5, 6), (4, 3, 5)]:
        table, rule = rng.dirichlet([1] * T, K), rng.dirichlet([1] * K, T)
        cases += [(1 - (table @ rule).diagonal(), rng.dirichlet([2] * K, n_corners), table)]
    return cases


def leftover_test(healthy: Array, sick: Array, batch: Array) -> float:
    step = sick.mean(axis=0) - healthy.mean(axis=0)
    share = (batch[:, 0].mean() - healthy[:, 0].mean()) / step[0]
    slope = step[1] / step[0]
    e0, e1, e = (rows[:, 1] - slope * rows[:, 0] for rows in (healthy, sick, batch))
    labelled = (1 - share) ** 2 * e0.var() / len(e0) + share**2 * e1.var() / len(e1)
    return (e.mean() - e0.mean()) / np.sqrt(e.var() / len(e) + labelled)


def _leftover_variant(
    noise: Callable[[float, Array, Array], float], ddof: int = 0, of_leftovers: bool = True
) -> Callable:
    """The test whose squared error is `noise(share, variances, sizes)`, in the arguments' order."""

    def test(*samples: Array) -> float:
        healthy, sick, batch = (rows.mean(axis=0) for rows in samples)
        step, move = sick - healthy, batch - healthy
        share, slope = move[0] / step[0], step[1] / step[0] if of_leftovers else 0
        variances = np.array([(rows @ [-slope, 1]).var(ddof=ddof) for rows in samples])
        sizes = np.array([len(rows) for rows in samples])
        return (move[1] - share * step[1]) / np.sqrt(noise(share, variances, sizes))

    return test


def _both_samples(share: float, variances: Array, sizes: Array) -> float:
    return float(np.square([1 - share, share, 1]) @ (variances / sizes))


def _is_leftover_test(result: Array, *samples: Array) -> bool:
    """A variance may be divided by n or by n - 1."""
    return any(np.isclose(result, _leftover_variant(_both_samples, d)(*samples)) for d in (0, 1))


def _leftover_cases() -> list[tuple]:
    rng = np.random.default_rng(0)
    small = [[0, 0], [1, 3], [2, 0]], [[4, 2], [6, 8]], [[1, 4], [2, 3], [2, 7], [3, 6]]
    cases = [tuple(np.array(rows, float) for rows in small)]
    for m0, m1, n, share, fault in [(8, 5, 6, 0.7, -2), (30, 9, 20, 0.3, 0), (40, 25, 90, 0.8, 1)]:
        classes = np.zeros(m0), np.ones(m1), rng.random(n) < share
        healthy, sick, batch = (rng.normal(np.outer(y, [3, -2]) + 5) for y in classes)
        cases += [(healthy, sick, batch + np.array([0, fault]))]
    return cases


ALL = [
    NumberExercise(
        name="adjusted_count",
        solve=lambda: [_share(0.22, 0.1, 0.7), _share(0.04, 0.1, 0.7)],
        mistakes=[
            Mistake([0.22, 0.04], "Those are the shares flagged. Some of them are false alarms."),
            Mistake([0.2, 0], "0 is the best guess, but give what the formula itself gives."),
            Mistake(
                [0.12 / 0.7, -0.06 / 0.7],
                "Divide by the difference of the two rates, 0.7 − 0.1: one more sick patient is "
                "also one healthy patient fewer.",
            ),
            Mistake([0.8, 1.1], "Those are the shares of the healthy. Take each from 1."),
        ],
        hints=["The share flagged is $0.1\\,(1 - s) + 0.7\\,s$. Solve for $s$."],
        explanation="$s = (q - 0.1) / 0.6$. No share of the sick gives fewer flags than 10%. "
        "So the second batch was unusual, or its healthy patients are not like ours.",
    ),
    CodeExercise(
        name="em_step",
        solve=em_step,
        cases=_em_cases,
        forbids=["ml.em_prior"],
        mistakes=[
            Mistake(
                lambda table, counts, prior: em_step(table, counts, np.ones(len(prior))),
                "Your posterior leaves out the current prior. Multiply row k by prior[k] first.",
            ),
            Mistake(
                lambda table, counts, prior: em_step(table, np.ones(len(counts)), prior),
                "You give every profile the same weight. Weigh each by its number of patients.",
            ),
            Mistake(
                lambda table, counts, prior: em_step(table, counts, prior) * counts.sum(),
                "Those are numbers of patients. Divide by their total to get shares.",
            ),
            Mistake(
                lambda table, counts, prior: prior * (table @ counts) / (prior @ table @ counts),
                "You divide once, at the end. Each profile needs its own posterior: make every "
                "column sum to 1 before you weigh it by the counts.",
            ),
        ],
        hints=[
            "`prior[:, None] * likelihoods` holds $\\pi_k p_{kt}$. Divide each column by its sum.",
            "Then weigh the columns by `counts / counts.sum()`, and add them up.",
        ],
        explanation="The first two lines are Bayes' formula, for all profiles at once. The last "
        "counts each patient as partly in every class.",
    ),
    CodeExercise(
        name="corrected_chances",
        solve=corrected_chances,
        cases=_correction_cases,
        mistakes=[
            Mistake(
                lambda chances, old, new: chances * new / old,
                "The weights are right, but each row must be scaled to sum to 1 again.",
            ),
            Mistake(
                lambda chances, old, new: corrected_chances(chances, np.ones(len(old)), new),
                "The chances already hold the old prior. Divide it out, or it counts as well.",
            ),
            Mistake(
                lambda chances, old, new: corrected_chances(chances, new, old),
                "The two priors are swapped. A class that became more common must gain.",
            ),
            Mistake(
                lambda chances, old, new: chances * new / old / (chances * new / old).sum(axis=0),
                "You scale each class to sum to 1. It is each patient's chances that must.",
            ),
        ],
        hints=["Multiply by `new / old`, and divide by the sums along `axis=1`, with `keepdims`."],
        explanation="Dividing by the old prior leaves numbers in proportion to the likelihoods. "
        "Those are the same at both clinics, so Bayes' formula applies with the new prior.",
    ),
    NumberExercise(
        name="box_by_hand",
        solve=lambda: [_share(0.35, 0.15, 0.75), _share(0.45, 0.05, 0.65)],
        mistakes=[
            Mistake(
                [_share(0.35, 0.1, 0.7), _share(0.45, 0.1, 0.7)],
                "That allows for the new patients' luck alone. The two rates have limits too.",
            ),
            Mistake(
                [0.5, 0.5],
                "You paired low with low, and high with high. The share is least when few are "
                "flagged and both rates are high.",
            ),
            Mistake([0.35, 0.45], "Those are the limits on the share flagged, not on the sick."),
        ],
        hints=[
            "For the least $s$, even the highest rates must be able to reach the lowest $q$.",
            "Solve $0.15\\,(1 - s) + 0.75\\,s = 0.35$. Then turn every limit round.",
        ],
        explanation="From $0.15 + 0.6\\,s \\ge 0.35$ we get $s \\ge 1/3$, and from "
        "$0.05 + 0.6\\,s \\le 0.45$ we get $s \\le 2/3$. Half of that width is due to our own "
        "table, and no number of new patients would remove it.",
    ),
    CodeExercise(
        name="largest_regret",
        solve=largest_regret,
        cases=_regret_cases,
        forbids=["ml.worst_regret"],
        mistakes=[
            Mistake(
                lambda risks, corners, _: (corners @ risks).max(),
                "That is the worst risk. Take V off at each corner first.",
            ),
            Mistake(
                lambda risks, corners, table: (
                    (corners @ risks).max()
                    - (corners @ risks - _regrets(risks, corners, table)).max()
                ),
                "You take the largest V from the largest risk. Subtract at each corner, and then "
                "take the largest.",
            ),
            Mistake(
                lambda *case: _regrets(*case).min(),
                "That is the least regret. Nature picks the corner with the most.",
            ),
            Mistake(
                lambda *case: _regrets(*case).mean(),
                "That is the mean over the corners. Return the largest.",
            ),
        ],
        hints=[
            "On each profile the Bayes rule is right on the class with the largest "
            "$\\pi_k p_{kt}$. So $V$ is 1 minus the sum of those.",
            "Loop over the corners, and keep the largest `prior @ risks - V`.",
        ],
        explanation="By the theorem, no prior inside the box can give more than the corners do.",
    ),
    CodeExercise(
        name="leftover_test",
        solve=leftover_test,
        cases=_leftover_cases,
        accepts=_is_leftover_test,
        mistakes=[
            Mistake(
                _leftover_variant(lambda _, v, sizes: v[2] / sizes[2]),
                "You count the batch's noise alone. Our classes' means were measured too. Without "
                "their two terms, a large batch is refused though nothing has changed.",
            ),
            Mistake(
                _leftover_variant(lambda s, v, sizes: np.dot([1 - s, s, 1], v / sizes)),
                "Square the shares. A mean that is multiplied by s has its variance multiplied "
                "by s².",
            ),
            Mistake(
                _leftover_variant(lambda _, v, sizes: (v / sizes).sum()),
                "Each class's noise counts only as far as the batch holds that class. Weigh the "
                "two terms by (1 − s)² and s².",
            ),
            Mistake(
                _leftover_variant(_both_samples, of_leftovers=False),
                "Those are the variances of b. The share was read from a, which is noisy too: "
                "take the variances of the leftover, b − c a.",
            ),
            Mistake(
                _leftover_variant(lambda s, v, _: _both_samples(s, v, np.ones(3))),
                "Those are the variances of single rows. Divide each by its number of rows.",
            ),
            Mistake(
                _leftover_variant(lambda *terms: _both_samples(*terms) ** 2),
                "You divide by the variance. The standard error is its square root.",
            ),
            Mistake(
                _leftover_variant(lambda *_: 1),
                "That is the gap D. Divide it by its standard error.",
            ),
        ],
        hints=[
            "`sick.mean(axis=0) - healthy.mean(axis=0)` holds both differences. The slope $c$ is "
            "the second over the first.",
            "For each of the three arrays, the leftovers are `rows[:, 1] - c * rows[:, 0]`. "
            "You need their `.mean()`, their `.var()` and their number.",
        ],
        explanation="The slope gives our healthy and our sick the same mean leftover, so either "
        "can be taken from the batch's. More new patients shrink only the batch's own term of "
        "the variance.",
    ),
    ChoiceExercise(
        name="when_adapting_misleads",
        correct="c",
        mistakes=[
            Mistake("a", "A change of the shares alone is just what the method is for."),
            Mistake("b", "A weak scorer widens the box, which keeps its guarantee."),
            Mistake("d", "Few patients widen the box too. The theorem holds for every n."),
        ],
        hints=["Which of them changes a likelihood $p_{kt}$?"],
        explanation="Older healthy people look more like the sick, so the estimate has too many "
        "sick. The test can notice, if age has moved and the other columns have not kept step. "
        "It is blind to a change that imitates a mixture in every column.",
    ),
    Question(
        name="em_never_descends",
        hints=[
            "Write $w_{kt}$ for the posterior under $\\pi$. The ratio of the new mixture to the "
            "old one on profile $t$ is $\\sum_k w_{kt}\\, \\pi'_k / \\pi_k$.",
            "Apply Jensen's inequality to the logarithm, twice.",
        ],
        explanation=r"""
        Let $w_{kt} = \pi_k p_{kt} / \sum_j \pi_j p_{jt}$, so that
        $\pi'_k = \sum_t \hat q_t w_{kt}$. Divided by $n$, the gain in log-likelihood is

        $$\sum_t \hat q_t \log \frac{\sum_k \pi'_k p_{kt}}{\sum_k \pi_k p_{kt}}
        = \sum_t \hat q_t \log \sum_k w_{kt} \frac{\pi'_k}{\pi_k}.$$

        The logarithm is concave, and the $w_{kt}$ sum to 1 over $k$. By Jensen's inequality the
        gain is at least $\sum_t \hat q_t \sum_k w_{kt} \log(\pi'_k / \pi_k)$, which is
        $\sum_k \pi'_k \log(\pi'_k / \pi_k)$. Now apply Jensen with the weights $\pi'_k$:

        $$\sum_k \pi'_k \log \frac{\pi_k}{\pi'_k} \le \log \sum_k \pi_k = 0.$$

        So the gain is at least 0.
        """,
        points=[
            "The ratio of the two mixtures is a posterior mean of $\\pi'_k / \\pi_k$.",
            "Jensen's inequality takes the logarithm inside that mean, in the right direction.",
            "Summing over the profiles turns the posteriors into $\\pi'$.",
            "$\\sum_k \\pi'_k \\log(\\pi'_k / \\pi_k)$ is shown to be at least 0.",
        ],
    ),
]
