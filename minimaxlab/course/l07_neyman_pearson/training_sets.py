"""Cannon and co-authors' program on many training sets."""

from minimaxlab import checks
from minimaxlab.checks import Array, InfeasibleError, Seed
from minimaxlab.neyman_pearson.program import best_within
from minimaxlab.neyman_pearson.vote_model import VoteModel


class FiniteClassRuns:
    """The errors of each base classifier of `model`: true, and on each of many training sets.

    Attributes
    ----------
    type1, type2 : M true errors
    sample_type1, sample_type2 : n_runs x M empirical errors
    """

    def __init__(
        self,
        model: VoteModel,
        n_protected: int,
        n_other: int,
        n_runs: int = 1000,
        random_state: Seed = 0,
    ) -> None:
        rng, n_runs = checks.generator(random_state), checks.count(n_runs, "n_runs")

        def errors(shares: Array, is_wrong: Array, n_rows: int) -> tuple[Array, Array]:
            counts = rng.multinomial(checks.count(n_rows, "A class size"), shares, n_runs)
            return (shares @ is_wrong).round(13), counts @ is_wrong.astype(float) / n_rows

        self.type1, self.sample_type1 = errors(model.protected, model.patterns >= 0, n_protected)
        self.type2, self.sample_type2 = errors(model.other, model.patterns <= 0, n_other)

    def true_errors(self, level: float) -> tuple[Array, Array]:
        """(R-, R+) of the classifier that is picked on each training set."""
        try:
            chosen = best_within(self.sample_type1, self.sample_type2, level)
        except InfeasibleError:
            raise InfeasibleError(
                f"On some training sets no classifier has a type I error of at most {level:.3f}. "
                "Raise α, or take more protected rows."
            ) from None
        return self.type1[chosen], self.type2[chosen]
