"""The questions of quiz 2. Each diagnosis names the lesson to go back to."""

from minimaxlab.course.kit.exercise.kinds import ChoiceExercise, Mistake

ALL = [
    ChoiceExercise(
        name="a_cap_in_an_epidemic",
        correct="a",
        mistakes=[
            Mistake(
                "b", "The type I error is a share of the sick, however many they are (lesson 7)."
            ),
            Mistake(
                "c",
                "The lemma uses only the two classes' distributions and α. It is the Bayes rule "
                "that moves (lessons 7 and 12).",
            ),
            Mistake(
                "d",
                "The classification error mixes the two errors by the shares, so it does move "
                "(lesson 7).",
            ),
        ],
        hints=["Which of these quantities has the prior in its definition?"],
        explanation="Both errors are measured within a class, so the rule and its cap survive "
        "any prior shift.",
    ),
    ChoiceExercise(
        name="a_hundred_times_the_rows",
        correct="c",
        mistakes=[
            Mistake(
                "a",
                "The program spends all that the sample allows, so the truth still falls on "
                "either side of α (lesson 7).",
            ),
            Mistake("b", "δ enters only through a margin, and there is none here (lesson 8)."),
            Mistake(
                "d",
                "It is the size of a violation that falls to a tenth, and not its chance "
                "(lessons 7 and 8).",
            ),
        ],
        hints=["Where is the centre of the histogram of true errors, with no margin?"],
        explanation="The histogram gets ten times narrower, and stays centred on α. Only a "
        "margin moves it.",
    ),
    ChoiceExercise(
        name="sum_or_draw",
        correct="d",
        mistakes=[
            Mistake(
                "a",
                "That is right for the draw. In the sum, the heavier classifier always wins "
                "(lesson 8).",
            ),
            Mistake(
                "b",
                "That is right for the sum. The draw follows the lighter one for four patients "
                "in ten (lesson 8).",
            ),
            Mistake(
                "c",
                "Those are the hinge errors, which are twice the drawn vote's (lessons 8 and 9).",
            ),
        ],
        hints=["What is the sign of the sum when the two disagree?"],
        explanation="The sum jumps from one classifier's errors to the other's, which is the "
        "cliff of lesson 9. The draw moves along the straight line between them.",
    ),
    ChoiceExercise(
        name="a_hundred_sick_patients",
        correct="b",
        mistakes=[
            Mistake(
                "a",
                "With 10 base classifiers, the tight margin is below 0.1 only from 1,199 rows "
                "(lesson 8).",
            ),
            Mistake(
                "c",
                "Hoeffding's margin is below 0.1 only from 265 rows. The drawn vote would need "
                "exact limits in its place (lesson 8).",
            ),
            Mistake("d", "One fixed score and one threshold need only 29 rows (lesson 11)."),
        ],
        hints=["How many protected rows does each method need at α = 0.1?"],
        explanation="A margin must cover ten classifiers, by a bound that is loose at small "
        "error rates. The threshold covers one score, by the exact binomial law. A drawn vote "
        "on exact limits uses that law too, and could also promise the cap.",
    ),
    ChoiceExercise(
        name="more_rows_and_more_voters",
        correct="a",
        mistakes=[
            Mistake(
                "b",
                "M stands inside a logarithm, and under a root: ten times as many cost about a "
                "fifth more (lesson 8).",
            ),
            Mistake(
                "c",
                "The margins fall like 1/√N, so four times the rows halve them (lessons 8 and 9).",
            ),
            Mistake("d", "It is log(M/δ) that stands under the root, and not M (lesson 8)."),
        ],
        hints=["The bound is a multiple of the margin. Put the new M and N into its formula."],
        explanation="The margin changes by √(log 2000 / log 200) / 2 = 0.6, and so does the "
        "bound. The new base classifiers may also lower the oracle's own error.",
    ),
    ChoiceExercise(
        name="split_or_toss",
        correct="c",
        mistakes=[
            Mistake(
                "a",
                "Splitting mixes the shortfalls, and then asks whether the mixture fails. Like a "
                "summed vote, that can be worse than both parts (lessons 8 and 10).",
            ),
            Mistake(
                "b",
                "Tossing a coin mixes the two chances of failure, so the result lies between "
                "them (lesson 8).",
            ),
            Mistake(
                "d",
                "The coin's chance of failure is the mean of 0.05 and 0.07, whatever the "
                "scenarios are (lessons 8 and 10).",
            ),
        ],
        hints=["Which of the two is like a drawn vote, and which like a summed one?"],
        explanation="The coin fails with probability 0.06. The split fund of lesson 10 fails "
        "with 0.11, because either shock is enough to freeze over half of it.",
    ),
    ChoiceExercise(
        name="which_keeps_its_guarantee",
        correct="d",
        mistakes=[
            Mistake(
                "a",
                "The margin covers all weights, but only for base classifiers that were fixed "
                "first (lesson 8).",
            ),
            Mistake(
                "b",
                "Copies are not independent draws: the rank trusts rows that are not there "
                "(lesson 11).",
            ),
            Mistake("c", "The scenario bound needs independent draws too (lesson 10)."),
        ],
        hints=["For each theorem, what must be fixed in advance, and what must be independent?"],
        explanation="The margin holds for all weights at once, so they may be chosen in any way. "
        "The other three each break an assumption.",
    ),
    ChoiceExercise(
        name="two_hundred_hospitals",
        correct="b",
        mistakes=[
            Mistake(
                "a", "That would take δ = 0. An unlucky sample can mislead any method (lesson 7)."
            ),
            Mistake(
                "c",
                "α and δ are swapped: α is a share of patients, and δ a share of samples "
                "(lessons 7 and 11).",
            ),
            Mistake(
                "d",
                "That is the sample's own quantile, with no allowance for luck (lessons 7 and 11).",
            ),
        ],
        hints=["α is a share of patients. What is δ a share of?"],
        explanation="Each hospital breaks the cap with probability at most 0.05, so at most 10 "
        "do on average. None of them can tell from its own sample that it is one of "
        "those.",
    ),
    ChoiceExercise(
        name="too_many_false_alarms",
        correct="c",
        mistakes=[
            Mistake(
                "a",
                "With a million rows the threshold already spends nearly all of α (lessons 9 and "
                "11).",
            ),
            Mistake("b", "With so many rows, δ hardly moves the threshold (lesson 11)."),
            Mistake(
                "d",
                "A Bayes rule on the same score picks a point of the same risk set (lesson 12).",
            ),
        ],
        hints=["With so many rows, how far is the threshold from the best cut on this score?"],
        explanation="The cost of the sample is gone. What is left is the overlap of the two "
        "classes on this score, and only more information removes that.",
    ),
]
