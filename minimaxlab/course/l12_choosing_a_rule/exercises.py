"""Exercises of lesson 12: the four criteria, the prior behind a cap, and held-out uncertainty."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minimaxlab.checks import Array
from minimaxlab.course.kit.exercise.code import CodeExercise
from minimaxlab.course.kit.exercise.kinds import ChoiceExercise, Mistake, NumberExercise, Question
from minimaxlab.course.l12_choosing_a_rule.picks import pick_capped
from minimaxlab.datasets.synthetic import clinic_problem


def criteria(risks: Array, share: float, low: float, high: float, alpha: float) -> list[Array]:
    at_share, at_low, at_high = (risks @ [1 - s, s] for s in (share, low, high))
    capped = np.where(risks[:, 1] <= alpha, risks[:, 0], np.inf)
    return [at_share, np.maximum(at_low, at_high), risks.max(axis=1), capped]


def four_choices(risks: Array, share: float, low: float, high: float, alpha: float) -> list:
    return [values.argmin() for values in criteria(risks, share, low, high, alpha)]


def _are_best(rows: Array, risks: Array, *settings: float) -> bool:
    return set(rows) <= set(range(len(risks))) and all(
        values[int(row)] <= values.min() + 1e-9
        for row, values in zip(rows, criteria(risks, *settings), strict=True)
    )


def _choice_cases() -> list[tuple]:
    clinic = np.array([[0, 1], [0.05, 0.5], [0.25, 0.2], [0.4, 0.1], [1, 0]])
    return [
        (np.array([[0, 1], [0.2, 0.4], [1, 0]]), 0.1, 0.1, 0.5, 0.1),
        (clinic, 0.05, 0.05, 0.3, 0.15),
        (clinic, 0.2, 0.1, 0.95, 0.1),  # a rule exactly at the cap
        (clinic, 0.4, 0.7, 0.9, 0.0),  # a tie for Bayes, and the worst end of the box is the lower
        (clinic[::-1], 0.9, 0.2, 0.9, 0.45),
        (clinic * [1, 4], 0.1, 0.0, 0.2, 0.7),  # a miss costs 4
        (np.array([[0.3, 0.35], [0.02, 0.5], [0.6, 0.05], [0.9, 0.1]]), 0.3, 0.1, 0.8, 0.1),
    ]


def _but(place: int, values: Callable[..., Array]) -> Callable:
    """`four_choices`, with one criterion replaced."""

    def choices(*case: Any) -> list:
        rows = four_choices(*case)
        rows[place] = values(*case).argmin()
        return rows

    return choices


def price_of_a_cap() -> list[float]:
    healthy, sick = pick_capped(clinic_problem(), alpha=0.05, protected=1).prior
    return [sick, (sick / healthy) / (0.2 / 0.8)]


def risk_standard_error(rates: Array, sizes: Array, prior: Array) -> float:
    return np.sqrt(prior**2 @ (rates * (1 - rates) / sizes))


def _error_cases() -> list[tuple]:
    cases = [
        ([0.5, 0.5], [100, 25], [0, 1]),
        ([0.2, 0.4], [400, 24], [0.5, 0.5]),
        ([0, 0.1], [50, 100], [0.3, 0.7]),
        ([0.335, 0.329], [3101, 557], [0.55, 0.45]),
        ([0.2, 0.3, 0.7], [200, 170, 36], [0.1, 0.3, 0.6]),
        ([0.1, 0.5, 0.9], [10, 20, 30], [0.6, 0.2, 0.2]),
    ]
    return [tuple(map(np.array, case)) for case in cases]


ALL = [
    CodeExercise(
        name="four_choices",
        solve=four_choices,
        uses=[criteria],
        cases=_choice_cases,
        accepts=_are_best,
        mistakes=[
            Mistake(
                _but(0, lambda risks, share, *_: risks @ [share, 1 - share]),
                "Your Bayes prior is reversed: `share` is that of the sick, so it weighs R_2.",
            ),
            Mistake(
                _but(1, lambda risks, share, low, high, alpha: risks @ [1 - high, high]),
                "You judge the box at its upper end only. For a rule with R_1 > R_2, the worst "
                "share is the lower end.",
            ),
            Mistake(
                _but(2, lambda risks, *_: risks.sum(axis=1)),
                "Your minimax rule has the least sum of risks. It should have the least maximum.",
            ),
            Mistake(
                _but(3, lambda r, *rest: np.where(r[:, 1] < rest[-1], r[:, 0], np.inf)),
                "A rule with R_2 exactly alpha meets the cap: use <=.",
            ),
            Mistake(
                _but(3, lambda risks, *rest: abs(risks[:, 1] - rest[-1])),
                "You take the R_2 nearest to alpha, which may break the cap. Take the least R_1 "
                "among the rules that keep it.",
            ),
            Mistake(
                _but(3, lambda r, *rest: np.where(r[:, 0] <= rest[-1], r[:, 1], np.inf)),
                "You cap the error of the healthy. The protected class is the sick: cap R_2.",
            ),
            Mistake(
                lambda risks, *settings: risks[four_choices(risks, *settings)],
                "Those are the chosen rules' risks. Return their row numbers.",
            ),
        ],
        hints=[
            "Make one array of n values for each criterion, and take its `argmin`.",
            "Risk is linear in the share, so its worst over the box is at an end. For the cap, "
            "give `np.inf` to the rules that break it.",
        ],
        explanation="The candidates are the same four times; only the score changes. This works "
        "on the held-out risks of any classifiers, not only those of this course.",
    ),
    NumberExercise(
        name="price_of_a_cap",
        solve=price_of_a_cap,
        mistakes=[
            Mistake([1 / 7, 24], "c is right. Your s is the share of the healthy."),
            Mistake([6 / 7, 6], "s is right. Your c ignores that the healthy are 4 times as many."),
            Mistake([6 / 7, 1.5], "s is right. For c, weigh the sick by 0.2, and the healthy 0.8."),
            Mistake(
                [0.6, 6], "That is the tie at alpha = 0.15. Now the coin is on another profile."
            ),
            Mistake([24, 6 / 7], "Both are right, in the other order: s comes first."),
        ],
        hints=[
            "A Bayes rule tosses a coin only where the two decisions cost the same.",
            r"Sending that profile home costs $c \times s \times 0.1$, and flagging it "
            r"$(1 - s) \times 0.6$.",
        ],
        explanation="With $c = 1$ the tie gives $s = 6/7$; with $s = 0.2$ it gives $c = 24$. So "
        "the cap acts as if one miss were worth 24 false alarms. If the doctors find that "
        "absurd, they have learned something about their cap.",
    ),
    ChoiceExercise(
        name="rule_for_the_van",
        correct="b",
        mistakes=[
            Mistake("a", "The 50% was chosen by the study's designers. No town has that share."),
            Mistake(
                "c",
                "That also insures against shares that the registers rule out. In these towns it "
                "never beats the box rule, and ties only if their range holds the peak of V.",
            ),
            Mistake("d", "Nobody asked for a cap, and it would ignore the costs that were agreed."),
        ],
        hints=[
            "What is known here: one prior, a range of priors, nothing, or a limit on an error?"
        ],
        explanation="There is a loss and a range of priors, which is just what the box rule "
        "takes. The study still gives the likelihoods, since they are shares *within* a class. "
        "If the van could change its rule in each town, Bayes at that town's share would win.",
    ),
    CodeExercise(
        name="risk_standard_error",
        solve=risk_standard_error,
        cases=_error_cases,
        mistakes=[
            Mistake(
                lambda rates, sizes, prior: prior @ np.sqrt(rates * (1 - rates) / sizes),
                "You add standard errors. For independent estimates it is variances that add.",
            ),
            Mistake(
                lambda rates, sizes, prior: np.sqrt(prior @ (rates * (1 - rates) / sizes)),
                "Square the weights: the variance of a Z is a squared times that of Z.",
            ),
            Mistake(
                lambda rates, sizes, prior: np.sqrt(
                    prior @ rates * (1 - prior @ rates) / sum(sizes)
                ),
                "You treat the rows as one sample from this prior. Each rate rests on the rows of "
                "its own class, however much weight the prior gives it.",
            ),
            Mistake(
                lambda *case: risk_standard_error(*case) ** 2,
                "That is the variance. Take its square root.",
            ),
        ],
        hints=["The classes are separate samples. What is the variance of a weighted sum of them?"],
        explanation="A prior that leans on a rare class inherits its noise. That is why a "
        "worst-case risk is usually known less well than the overall risk.",
    ),
    Question(
        name="bayes_is_neyman_pearson",
        hints=[
            "Take any rule that keeps the cap, and compare the two risks at the prior.",
            "For the counterexample, give the healthy a profile that the sick never show.",
        ],
        explanation=r"""
        Let $(R_1, R_2)$ be the risks of the Bayes rule, and $(R_1', R_2')$ those of any rule with
        $R_2' \le R_2$. The first has the least risk at $\pi$, so

        $$\pi_1 (R_1' - R_1) \ge \pi_2 (R_2 - R_2') \ge 0.$$

        Dividing by $\pi_1 > 0$ gives $R_1' \ge R_1$: no rule within the cap does better. This is
        the Neyman-Pearson lemma again.

        At $\pi = (0, 1)$, flagging everyone is a Bayes rule, with risks $(1, 0)$. If half of the
        healthy show a profile that the sick never do, then sending them home gives $(0.5, 0)$,
        which is better under the same cap.
        """,
        points=[
            "The Bayes rule is compared, at its prior, with any rule within its $R_2$.",
            r"Dividing by $\pi_1 > 0$ shows that the other rule's $R_1$ is no lower.",
            r"An example at $\pi_1 = 0$ has a Bayes rule that flags the healthy needlessly.",
        ],
    ),
]
