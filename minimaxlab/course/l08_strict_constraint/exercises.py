"""Exercises of lesson 08, on surrogates and the strict constraint."""

from collections.abc import Callable

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.course.kit.exercise.code import CodeExercise
from minimaxlab.course.kit.exercise.kinds import ChoiceExercise, Mistake, NumberExercise, Question
from minimaxlab.datasets.synthetic import independent_tests
from minimaxlab.neyman_pearson.surrogates import DRAWN, hinge, logit


def vote_surrogate_errors(protected: Array, other: Array, weights: Array, phi: Callable) -> Array:
    return np.array([phi(protected @ weights).mean(), phi(-other @ weights).mean()])


def _vote_cases() -> list[tuple]:
    rng = np.random.default_rng(0)
    protected, other = np.array([[-1, 1], [-1, -1]]), np.array([[1, 1], [-1, 1], [1, 1]])
    cases: list[tuple] = [(protected, other, np.array([0.5, 0.5]), hinge)]
    for size, phi in [(2, np.exp), (3, logit), (3, hinge), (4, np.exp), (5, logit)]:
        votes = rng.integers(-2, 3, (9, size)) / 2
        cases.append((votes[:4], votes[4:], rng.dirichlet(np.ones(size)), phi))
    return cases


def _rows(log_term: float, alpha: float = 0.1) -> float:
    return 32 * log_term / alpha**2


def best_hinge_weights(type1: Array, type2: Array, level: float) -> Array:
    usage, costs, vertices = 2 * type1, 2 * type2, np.eye(len(type1))
    within, beyond = np.flatnonzero(usage <= level), np.flatnonzero(usage > level)
    corners = [vertices[i] for i in within]
    for i in within:
        for j in beyond:
            share = (level - usage[i]) / (usage[j] - usage[i])  # where the edge meets the level
            corners.append((1 - share) * vertices[i] + share * vertices[j])
    return min(corners, key=lambda weights: costs @ weights)


def _hinge_cases() -> list[tuple]:
    tables = [
        ([0, 0.25], [1, 0.25], 0.25),
        ([0.125, 0.25], [0.25, 0.5], 0.375),  # the level does not bind
        ([0.125, 0.25], [0.5, 0.25], 0.25),  # the only feasible vertex is exactly on the level
        ([0.02, 0.06, 0.15], [0.45, 0.25, 0.1], 0.2),
        ([0, 0.05, 0.2], [0.6, 0.55, 0.1], 0.2),  # the best pair are not neighbours
        ([0.3, 0.1, 0.1, 0], [0.1, 0.3, 0.3, 1], 0.3),  # two columns tie
        ([0.4, 0, 0.12, 0.05, 0.2], [0.05, 1, 0.3, 0.8, 0.25], 0.15),
    ]
    return [(np.array(type1), np.array(type2), level) for type1, type2, level in tables]


def _is_best_hinge(weights: Array, type1: Array, type2: Array, level: float) -> bool:
    in_simplex = weights.min() >= -1e-7 and abs(weights.sum() - 1) < 1e-6
    best = type2 @ best_hinge_weights(type1, type2, level)
    return in_simplex and 2 * type1 @ weights <= level + 1e-6 and type2 @ weights <= best + 1e-6


def summed_and_drawn() -> list[float]:
    tests, weights = independent_tests(), [0, 0.7, 0.3]
    return [tests.errors(weights)[0]] + [
        tests.surrogate_errors(weights, loss)[0] for loss in ("hinge", DRAWN)
    ]


def _drawn_rows(log_term: float, factor: float = 1 / 2) -> float:
    return factor * log_term / 0.1**2


def a_stump_with_no_misses(share: float = 0.05 / 9) -> list[float]:
    limit = 1 - share ** (1 / 30)
    return [limit, min(0.1 / limit, 1)]


ALL = [
    CodeExercise(
        name="vote_surrogate_errors",
        solve=vote_surrogate_errors,
        cases=_vote_cases,
        mistakes=[
            Mistake(
                lambda protected, other, w, phi: vote_surrogate_errors(protected, -other, w, phi),
                "The other class needs phi(-h): for it, a negative vote is the wrong one.",
            ),
            Mistake(
                lambda protected, other, w, phi: vote_surrogate_errors(-protected, -other, w, phi),
                "Both signs are reversed. A protected row pays for a positive vote: phi(h).",
            ),
            Mistake(
                lambda protected, other, w, phi: [
                    (phi(protected) @ w).mean(),
                    (phi(-other) @ w).mean(),
                ],
                "You apply phi to each base classifier, and then mix. Mix first: the order "
                "matters for every surrogate but the hinge.",
            ),
            Mistake(
                lambda *case: vote_surrogate_errors(*case)[::-1],
                "The errors are swapped. Type I, on the protected class, comes first.",
            ),
            Mistake(
                lambda protected, other, w, phi: [
                    phi(np.sign(protected @ w)).mean(),
                    phi(-np.sign(other @ w)).mean(),
                ],
                "You take the sign of the vote, which brings the steps back. Give phi the vote.",
            ),
        ],
        hints=[
            "`protected @ weights` is the vote on each protected row.",
            r"Average $\varphi(h)$ over one table and $\varphi(-h)$ over the other.",
        ],
        explanation=r"Both are means of $\varphi(-y\, h(x))$, with $y = -1$ and then $y = +1$. "
        "The vote is linear in the weights and the surrogate convex, so both errors are convex.",
    ),
    CodeExercise(
        name="best_hinge_weights",
        solve=best_hinge_weights,
        cases=_hinge_cases,
        accepts=_is_best_hinge,
        mistakes=[
            Mistake(
                lambda type1, type2, level: best_hinge_weights(type1, type2, 2 * level),
                "You hold the mean 0-1 error to the level. The hinge charges 2 for each error.",
            ),
            Mistake(
                lambda type1, type2, level: np.eye(len(type1))[
                    np.where(2 * type1 <= level, type2, np.inf).argmin()
                ],
                "You try only single classifiers. Also try the edges that cross the level.",
            ),
            Mistake(
                lambda type1, type2, level: np.eye(len(type1))[type2.argmin()],
                "You minimise the type II error and forget the constraint.",
            ),
        ],
        hints=[
            "The constraint is `2 * type1 @ weights <= level`. List the corners of that set.",
            "They are the feasible vertices and, for each feasible i and infeasible j, the point "
            "between them where the constraint is an equality. Keep the best.",
        ],
        explanation="A linear function is least at a corner, and there are fewer than $M^2$ "
        "corners. Keep the feasible vertices in the list: the level need not bind.",
    ),
    NumberExercise(
        name="rows_for_the_margin",
        solve=lambda: np.floor(_rows(np.log(2 * 50 / 0.01))) + 1,
        tolerance=100,
        mistakes=[
            Mistake(_rows(4), "The logarithm is the natural one, not base 10."),
            Mistake(_rows(np.log(50 / 0.01)), "The logarithm is of 2M / δ: you dropped the 2."),
            Mistake(
                np.sqrt(_rows(np.log(1e4))), "That is τ / α. The margin falls like 1 / √N: square."
            ),
            Mistake(_rows(np.log(1e4), 0.01), "You divide τ by δ. The margin comes off α."),
        ],
        hints=[r"The hinge has $L = 1$. Solve $\tau / \sqrt{N^-} < \alpha$ for $N^-$."],
        explanation=r"$\tau^2 = 32 \log 10^4 = 294.7$, and $N^- > \tau^2 / \alpha^2$. With "
        r"$M = 10$ and $\delta = 0.05$ it was 19,173. So $M$ and $\delta$, which sit inside a "
        r"logarithm, are cheap. Halving $\alpha$ multiplies the rows by four.",
    ),
    ChoiceExercise(
        name="what_voids_the_theorem",
        correct="c",
        mistakes=[
            Mistake("a", "The proof never asks the base classifiers to be independent."),
            Mistake("b", "The type I error is a mean within one class: the prior plays no part."),
            Mistake("d", "The bound holds for all weights at once, however they are chosen."),
        ],
        hints=["The bound is uniform over the weights. Over what is it not uniform?"],
        explanation="The cuts depend on the rows that measure the error, so the votes on those "
        "rows are no longer independent draws. A few stumps may do little harm, but this theorem "
        "says nothing about them. Place the cuts with other rows.",
    ),
    NumberExercise(
        name="summed_and_drawn",
        solve=summed_and_drawn,
        tolerance=0.002,
        mistakes=[
            Mistake(
                [0.087, 0.174, 0.087], "In the sum, the heavier test always outvotes the other."
            ),
            Mistake([0.06, 0.087, 0.087], "The hinge charges 2 for a test that errs, and not 1."),
            Mistake([0.06, 0.174, 0.06], "The draw follows the scan for three patients in ten."),
            Mistake(
                [0.25, 0.41, 0.205], "Those are type II errors. Use the shares of sick missed."
            ),
        ],
        hints=[
            r"What is the sign of $0.7 h_2 + 0.3 h_3$ when the two tests disagree?",
            "The drawn vote's error is the weighted mean of the two tests' own errors.",
        ],
        explanation=r"The sum has the sign of the blood test, so it misses 0.06. The drawn vote "
        r"misses $0.7 \times 0.06 + 0.3 \times 0.15 = 0.087$, and the hinge error is twice that.",
    ),
    NumberExercise(
        name="rows_for_the_drawn_vote",
        solve=lambda: np.ceil(_drawn_rows(np.log(50 / 0.01))),
        tolerance=0.9,
        mistakes=[
            Mistake(424.6, "Round up: with that many rows, the margin is still just above α."),
            Mistake(_drawn_rows(np.log10(50 / 0.01)), "The logarithm is the natural one."),
            Mistake(_drawn_rows(np.log(100 / 0.01)), "Only one direction counts: M, and not 2M."),
            Mistake(_drawn_rows(np.log(50 / 0.01), 1), "The margin has 2N under the root, not N."),
            Mistake(
                _drawn_rows(np.log(100 / 0.01), 2), "That is the tight margin, for a summed vote."
            ),
        ],
        hints=[r"Solve $\sqrt{\log(M / \delta) / (2N^-)} < \alpha$ for $N^-$."],
        explanation=r"$N^- > \log 5000 / (2 \times 0.1^2) = 425.9$. With $M = 10$ and "
        r"$\delta = 0.05$ it was 265. So $M$ and $\delta$, which sit inside a logarithm, are "
        r"cheap. Halving $\alpha$ multiplies the rows by four.",
    ),
    NumberExercise(
        name="a_stump_with_no_misses",
        solve=a_stump_with_no_misses,
        tolerance=0.002,
        mistakes=[
            Mistake([0, 1], "No miss in the sample is not no miss ever. Only the constant gets 0."),
            Mistake(a_stump_with_no_misses(0.05), "Nine stumps share δ, so each gets a ninth."),
            Mistake(
                a_stump_with_no_misses(0.05 / 10),
                "The constant's limit cannot fail, so it takes no share of δ: divide by 9.",
            ),
            Mistake([0.297, 0.337], "That is Hoeffding's margin. The exact limit is smaller."),
        ],
        hints=[
            r"With no misses, the limit solves $(1 - U)^{30} = \delta'$.",
            r"The constant adds nothing to $\sum_j \lambda_j U_j$, which may be as large as 0.1.",
        ],
        explanation=r"$U = 1 - (0.05 / 9)^{1/30} = 0.159$. That is above $\alpha$, so the stump "
        r"cannot have all the weight, but only $0.1 / 0.159 = 0.629$. From 50 rows on, a stump "
        "with no misses can have it all.",
    ),
    Question(
        name="a_surrogate_that_aggregates",
        hints=[
            r"$\mathbb E (1 + h)^2 = (1 + \mathbb E h)^2 + \operatorname{Var} h$.",
            r"The mean is the same for all weights. The variance is $4e(1-e) \sum_j \lambda_j^2$.",
        ],
        explanation=r"""
        On $[-1, 1]$, $(1 + x)^2$ is continuous, increasing and convex, and equals 1 at 0. Its
        floor is 0, and its steepest slope is $L = 4$.

        On the protected class each $1 + h_j$ is 2 with probability $e$, and otherwise 0. It has
        mean $2e$ and variance $4e(1 - e)$. By independence,

        $$R_\varphi^-(h_\lambda) = 4e^2 + 4e(1 - e) \sum_j \lambda_j^2.$$

        By Cauchy-Schwarz $\sum_j \lambda_j^2 \ge 1/M$, with equality only for equal weights. The
        hinge error is $2e$ for all weights: it sees the mean of the vote, and the gain from
        voting is in the variance.

        The price is in $\tau$, which is proportional to $L$. The general margin takes 16 times as
        many protected rows as for the hinge, and the tight one is not available.
        """,
        points=[
            "The function is continuous, non-decreasing and convex. It is 0 at −1, and 1 at 0.",
            "The error is split into a squared mean and a variance.",
            r"Independence leaves a multiple of $\sum_j \lambda_j^2$, least at equal weights.",
            "$L = 4$, so the general margin takes 16 times the hinge's rows.",
        ],
    ),
]
