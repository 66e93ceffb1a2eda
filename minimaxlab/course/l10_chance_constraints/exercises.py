"""Exercises of lesson 10, on chance constraints."""

from collections.abc import Callable

import numpy as np
from scipy import special, stats

from minimaxlab.checks import Array
from minimaxlab.course.kit.exercise.code import CodeExercise
from minimaxlab.course.kit.exercise.kinds import ChoiceExercise, Mistake, NumberExercise, Question
from minimaxlab.datasets.synthetic import reserve_fund
from minimaxlab.neyman_pearson.bounds import least_scenarios, margin


def chance_of_failure(values: Array, probabilities: Array, weights: Array) -> float:
    return probabilities[values @ weights > 0].sum()


def _failure_cases() -> list[tuple]:
    """In eighths, so that an F of 0 is exactly 0."""
    rng = np.random.default_rng(1)
    storm, chances = np.array([[-1, -1], [-1, 1]]), np.array([0.9, 0.1])
    cases = [(storm, chances, np.array(w)) for w in ([0.25, 0.75], [0.5, 0.5])]
    for n_scenarios, size in [(3, 2), (4, 3), (5, 3), (8, 4)]:
        values = rng.integers(-2, 3, (n_scenarios, size)) / 2
        weights = rng.multinomial(8, np.ones(size) / size) / 8
        cases.append((values, rng.dirichlet(np.ones(n_scenarios)), weights))
    return cases


def sampled_slack(samples: Array, weights: Array, alpha: float, delta: float) -> float:
    n, size = samples.shape
    tau = 4 * np.sqrt(2 * np.log(2 * size / delta))
    return alpha - tau / np.sqrt(n) - (1 + samples @ weights).mean()


def _slack_cases() -> list[tuple]:
    rng = np.random.default_rng(0)
    cases = [(np.array([[-1, -1], [-1, 1], [-1, -1], [-1, 0]]), np.array([0.5, 0.5]), 0.5, 0.1)]
    for n, size, alpha, delta in [(9, 3, 0.2, 0.05), (400, 2, 0.3, 0.01), (20_000, 4, 0.4, 0.2)]:
        samples = rng.choice([-1, 0, 1], (n, size), p=[0.8, 0.1, 0.1])
        cases.append((samples, rng.dirichlet(np.ones(size)), alpha, delta))
    return cases


def _with_margin(wrong: Callable[[int, int, float], float]) -> Callable:
    return lambda samples, weights, alpha, delta: (
        alpha - wrong(len(samples), len(weights), delta) - (1 + samples @ weights).mean()
    )


def draws_to_drop(n: int, k: int, alpha: float, delta: float) -> int:
    from math import comb

    total, j = 0.0, 0
    while True:
        tail = sum(comb(n, i) * alpha**i * (1 - alpha) ** (n - i) for i in range(j + k))
        total += comb(j + k - 1, j) * tail
        if total > delta:
            return j - 1
        j += 1


def _drop_cases() -> list[tuple]:
    return [
        (20, 2, 0.4, 0.2),
        (46, 2, 0.1, 0.05),
        (60, 3, 0.3, 0.1),
        (100, 2, 0.3, 0.2),
        (200, 2, 0.1, 0.05),
        (300, 5, 0.2, 0.01),
        (500, 2, 0.1, 0.05),
    ]


def _dropping_by(bound: Callable[[Array, Array], Array]) -> Callable:
    """The largest r by a wrong bound, which is made from each j's coefficient and its tail."""

    def answer(n: int, k: int, alpha: float, delta: float) -> int:
        ways = special.comb(np.arange(n) + k - 1, k - 1)
        return (
            int((bound(ways, stats.binom.cdf(np.arange(n) + k - 1, n, alpha)) <= delta).sum()) - 1
        )

    return answer


MARGIN = margin(10**8, 2, 0.05)  # of the counterexample
PRINTED_BOUND = 4 * 2 * MARGIN / (0.99 * 0.1)

ALL = [
    CodeExercise(
        name="chance_of_failure",
        solve=chance_of_failure,
        cases=_failure_cases,
        mistakes=[
            Mistake(
                lambda values, chances, weights: chances @ (values @ weights >= 0),
                "F = 0 meets the constraint F ≤ 0. Only F > 0 is a failure.",
            ),
            Mistake(
                lambda values, chances, weights: (values @ weights > 0).mean(),
                "You count scenarios as equally likely. Weight each by its probability.",
            ),
            Mistake(
                lambda values, chances, weights: chances @ (values > 0) @ weights,
                "You average the assets' own chances of failure. Mix the assets first, then ask "
                "whether the mixture fails.",
            ),
            Mistake(
                lambda *case: 1 - chance_of_failure(*case),
                "That is the chance that the constraint holds. Give the chance that it fails.",
            ),
        ],
        hints=["`values @ weights` is F in each scenario. Add the probabilities where it is > 0."],
        explanation="The result jumps whenever some scenario's F crosses 0, and is flat in "
        "between, like the 0-1 error of a vote.",
    ),
    NumberExercise(
        name="least_cash",
        solve=lambda: [(0.9 - 0.5) / 0.9, 0, 1 - 0.1 / (0.08 * 2 * 0.9)],
        mistakes=[
            Mistake([0.5, 0, 1 - 0.1 / 0.144], "Only 90% of the deposit freezes, not all of it."),
            Mistake([4 / 9, 0, 0], "The hinge risk is twice the mean frozen share."),
            Mistake(
                [4 / 9, 4 / 9, 1 - 0.1 / 0.144],
                "The chance constraint may ignore a scenario whose probability is below α.",
            ),
            Mistake([5 / 9, 1, 0.1 / 0.144], "Those are the shares of the deposit, not of cash."),
        ],
        hints=[
            "With a share $c$ in cash, the bad scenario freezes $0.9 (1 - c)$ of the fund.",
            r"The hinge risk is $1 + \mathbb E F$, which is twice the mean frozen share.",
        ],
        explanation=r"Robust: $0.9 (1 - c) \le 1/2$, so $c \ge 4/9$. Chance: $0.08 \le \alpha$, "
        r"so anything goes. Convexified: $2 \times 0.08 \times 0.9 (1 - c) \le 0.1$, so "
        r"$c \ge 11/36$.",
    ),
    CodeExercise(
        name="sampled_slack",
        solve=sampled_slack,
        cases=_slack_cases,
        mistakes=[
            Mistake(_with_margin(lambda n, size, delta: 0), "The margin τ / √n is missing."),
            Mistake(
                _with_margin(lambda n, size, delta: -margin(n, size, delta)),
                "You add the margin, which relaxes the constraint. Take it off α.",
            ),
            Mistake(
                _with_margin(lambda n, size, delta: margin(n, n, delta)),
                "The logarithm holds M, the number of columns, and not the number of draws.",
            ),
            Mistake(
                lambda samples, *rest: len(samples) * sampled_slack(samples, *rest),
                "That is the slack of the sum. Divide by n for the slack of the mean.",
            ),
            Mistake(
                lambda *case: sampled_slack(*case) + 1,
                "You average F itself. The surrogate risk is the mean of the hinge, 1 + F.",
            ),
            Mistake(
                lambda *case: -sampled_slack(*case),
                "The sign is reversed: the slack is positive when the weights are allowed.",
            ),
        ],
        hints=[
            r"The hinge is $1 + F$, and `n, M = samples.shape`.",
            r"With $L = 1$, $\tau = 4 \sqrt 2 \sqrt{\log(2M / \delta)}$.",
        ],
        explanation="A slack of 0 or more certifies any weights, even ones chosen by looking at "
        "these draws, because the deviation bound holds for all weights at once.",
    ),
    NumberExercise(
        name="printed_corollary_gap",
        solve=lambda: [PRINTED_BOUND, 1 - (0.1 - MARGIN) / 2 - 0.5],
        mistakes=[
            Mistake([PRINTED_BOUND / 2, 0.45], "For the hinge, φ(1) = 2."),
            Mistake(
                [PRINTED_BOUND, MARGIN / 2],
                "That gap is to the convexified optimum. The original needs only F ≤ 0.",
            ),
            Mistake([PRINTED_BOUND, 0.95], "That is the sampled cost. Subtract the optimal one."),
        ],
        hints=[
            r"$F = 1 - 2\lambda_1$ on every draw, so the hinge risk is $2 (1 - \lambda_1)$.",
            r"The original asks $F \le 0$. The sampled program asks "
            r"$2 (1 - \lambda_1) \le \alpha - \tau / \sqrt n$, with $\tau = 11.84$.",
        ],
        explanation=r"The original optimum is $\lambda_1 = 1/2$, and the sampled program returns "
        r"$0.9506$. The gap never falls below 0.45, while that bound tends to 0. It is the "
        "price of the surrogate, and no sample pays it off.",
    ),
    NumberExercise(
        name="printed_corollary_units",
        solve=lambda: PRINTED_BOUND / (MARGIN / 2),
        tolerance=2,
        mistakes=[
            Mistake(PRINTED_BOUND / MARGIN, "Lowering the level by d raises λ₁ by only d / 2."),
            Mistake(PRINTED_BOUND / 0.45, "Compare with the convexified optimum, λ₁ = 0.95."),
        ],
        hints=[r"The gap is now $c\, \tau / (2 \sqrt n)$. There is no $c$ in the bound."],
        explanation=r"The gap passes the bound when $c > 16 / ((1 - \varepsilon) \alpha)$, "
        "whatever n is. At c = 1000 it is 0.59, against 0.096. A bound on a cost must carry the "
        r"cost's units: $\varphi(1)$ bounded the objective only while that was a surrogate error.",
    ),
    ChoiceExercise(
        name="alpha_and_delta_of_the_fund",
        correct="b",
        mistakes=[
            Mistake("a", "The two are swapped: α is about years, and δ about samples."),
            Mistake("c", "That is the robust constraint. Here failures are allowed, but rare."),
            Mistake(
                "d",
                "A cheaper fund may well meet the chance constraint: the surrogate and the margin "
                "both rule out some safe funds.",
            ),
        ],
        hints=["Two things are random: the sample that chose the weights, and next year."],
        explanation="Once the weights are chosen, their chance of failure is a fixed number. "
        "δ bounds the chance of having drawn a sample that makes this number larger than α.",
    ),
    NumberExercise(
        name="cvar_by_hand",
        solve=lambda: reserve_fund().cvar([0, 0, 1], 0.1),
        mistakes=[
            Mistake(1, "The years with F = 1 are only 7%. Fill up the tenth with the next worst."),
            Mistake(0.064, "That is a sum over the worst tenth. Divide by 0.1 for its mean."),
            Mistake(0.062 / 0.11, "Take only 3 of the 4 points of the rate shock, to make 10%."),
            Mistake(0.4, "After F = 1, the next worst is the rate shock's −0.2, and not −1."),
            Mistake(0.82, "That is the mean frozen share. F is twice that share, minus 1."),
            Mistake(-0.828, "That is the mean over all years. Keep only the worst tenth."),
        ],
        hints=["Sort the scenarios by F, worst first, and take probability until you have 0.1."],
        explanation=r"$(0.07 \times 1 + 0.03 \times (-0.2)) / 0.1 = 0.64$. That is positive, so "
        "CVaR rules out property alone, though it fails in only 7% of years.",
    ),
    NumberExercise(
        name="draws_for_two_assets",
        solve=lambda: least_scenarios(0.05, 1, 0.01),
        mistakes=[
            Mistake(89, "Round up: with 89 draws the bound is still just above 0.01."),
            Mistake(np.log(0.01) / np.log(0.95), "That solves the equation. Round it up."),
            Mistake(least_scenarios(0.05, 2, 0.01), "Two weights that sum to 1 are one variable."),
            Mistake(least_scenarios(0.01, 1, 0.05), "You have swapped α and δ."),
        ],
        hints=[r"With one free variable, the bound is the chance of no success: $(1 - \alpha)^n$."],
        explanation=r"$0.95^n \le 0.01$ from $n = 90$. Lesson 11 meets the same formula for a "
        "threshold, which is one free variable too.",
    ),
    CodeExercise(
        name="draws_to_drop",
        solve=draws_to_drop,
        cases=_drop_cases,
        mistakes=[
            Mistake(
                _dropping_by(lambda ways, tails: ways * tails),
                "You test the last term alone, which is for a solution that fails in exactly r "
                "draws. It may fail in fewer, so add up the terms from 0 to r.",
            ),
            Mistake(
                _dropping_by(lambda ways, tails: tails.cumsum()),
                "The factor comb(j + k - 1, j) is missing. It pays for choosing the draws to drop.",
            ),
            Mistake(
                lambda *case: draws_to_drop(*case) + 1,
                "That is the first r whose sum is above δ. Return the one before it.",
            ),
            Mistake(
                lambda n, k, alpha, delta: int(alpha * n),
                "Dropping a share α of the draws leaves no room for a lucky sample. Use the bound.",
            ),
        ],
        hints=[
            "The chance of exactly i successes is `comb(n, i)` times "
            r"$\alpha^i (1 - \alpha)^{n - i}$. Term j needs those with i in `range(j + k)`.",
            "Keep a running total of the terms, and stop when it passes `delta`.",
        ],
        explanation="The share r / n is below α, and comes up to it as n grows. The gap does the "
        "work of a margin, with no surrogate to pay for.",
    ),
    Question(
        name="rescaled_surrogate",
        hints=[
            r"$F > 0$ exactly when $F / t > 0$.",
            r"Multiply through by $t$: $\mathbb E (t + F)_+ - \alpha t \le 0$.",
        ],
        explanation=r"""
        If $F > 0$ then $(1 + F/t)_+ > 1$, and the hinge is never negative. So
        $P(F > 0) \le \mathbb E (1 + F/t)_+ \le \alpha$.

        Multiplied by $t$, the constraint reads $\mathbb E (t + F)_+ - \alpha t \le 0$. Here
        $t + F$ is linear in $(\lambda, t)$, and the positive part is convex, so the left side is
        convex in the pair, and the pairs that meet it form a convex set.

        In the counterexample $F = 1 - 2\lambda_1$. For any $\lambda_1 > 1/2$, take $t = -F$: the
        hinge risk is 0. So the cost comes as close as we like to the original optimum, and the
        gap of 0.45 is gone.

        The catch comes with sampling. As a function of $F$, this surrogate has $L = 1/t$, so for
        a fixed $t$ the margin is $1/t$ times as large.

        This constraint is CVaR: the least of $\mathbb E (t + F)_+ / \alpha - t$, over all $t$, is
        the mean of $F$ over its worst share $\alpha$.
        """,
        points=[
            "The rescaled hinge is at least 1 on a failure, and never negative.",
            "The constraint is multiplied through by $t$.",
            r"Its left side is then a convex function of a linear one, in the pair $(\lambda, t)$.",
            r"In the example, $t = -F$ allows every $\lambda_1 > 1/2$, and so closes the gap.",
        ],
    ),
]
