"""The experiments of section 5 of Gilet, Barbosa and Fillatre, for any table.

All are stratified cross-validations. A randomised rule is charged its expected loss on each row,
which leaves out the luck of its draws.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.inputs.labels import read_box
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.folds import Fold, Study
from minimaxlab.minimax.problem import DiscreteProblem
from minimaxlab.progress import progress
from minimaxlab.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class ProfileCurve(Result):
    """The Bayes rule's risk against the number of k-means profiles: Figure 3, left."""

    sizes: Indices
    training: Array  #: folds x sizes
    validation: Array  #: folds x sizes

    def paper_choice(self, tolerance: float = 0.01) -> int:
        """The last size before mean validation risk first exceeds training risk by `tolerance`."""
        is_close = (self.validation - self.training).mean(axis=0) <= tolerance
        return int(self.sizes[max(np.cumprod(is_close).sum() - 1, 0)])


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Seven classifiers on the same folds: Figure 2."""

    classes: np.ndarray
    n_profiles: int
    box: Box  #: B_beta, the same for every fold
    scores: pd.DataFrame  #: risk and class-conditional risks, by (classifier, part, fold)
    optima: pd.DataFrame  #: V and the least favorable prior, by (classifier, fold)
    held_out_losses: pd.DataFrame  #: a column per classifier, indexed by (fold, class number)

    def table(self, part: str = "test") -> pd.DataFrame:
        """Mean risks over the folds, on their "test" or "training" part."""
        scores = self.scores.xs(checks.choice(part, "part", ["test", "training"]), level="part")
        return scores.groupby("classifier", sort=False).mean()


@dataclass(frozen=True, eq=False, repr=False)
class ShiftedPriors(Result):
    """Held-out risks when the class proportions of the test set change: Figure 3, right."""

    priors: Array  #: n x K
    risks: pd.DataFrame  #: a row per prior and a column per classifier


@dataclass(frozen=True, eq=False, repr=False)
class BetaSweep(Result):
    """The box-constrained rule as its box grows: Figure 4."""

    classes: np.ndarray
    betas: Array
    boxes: list[Box] = field(repr=False)  #: one per beta
    problems: list[DiscreteProblem] = field(repr=False)  #: one per fold
    ends: tuple[Array, Array] = field(repr=False)  #: the training and minimax priors
    held_out: list[Array] = field(repr=False)  #: each fold's K x T counts of held-out rows
    priors: Array  #: folds x betas x K: the least favorable priors
    training_risks: Array  #: folds x betas x K: the rule's class-conditional risks
    test_risks: Array  #: the same on the held-out rows; NaN for a class that a fold lacks

    @property
    def risk(self) -> Array:
        """Folds x betas: V at the least favorable prior."""
        return (self.priors * self.training_risks).sum(axis=-1)

    @property
    def spread(self) -> Array:
        """Folds x betas: psi of eq. (20), on the training rows."""
        return np.ptp(self.training_risks, axis=-1)

    def at(self, betas: ArrayLike) -> "BetaSweep":
        """The same folds and profiles, with other boxes."""
        betas = checks.numbers(betas, "betas", 1)
        return _sweep(self.classes, self.ends, self.problems, self.held_out, betas)


def profile_curve(
    X: Any,
    y: Any,
    sizes: Sequence[int] = (2, 5, 10, 20, 30, 50, 70, 90, 120, 150, 200),
    *,
    loss: Any = None,
    n_folds: int = 10,
    random_state: Seed = None,
) -> ProfileCurve:
    """Cross-validate the Bayes rule for each number of profiles, as the paper does to choose T."""
    study = Study(X, y, loss, n_folds, random_state)
    sizes = sorted(checks.count(size, "Each size") for size in sizes)

    def risks(fold: Fold) -> list[float]:
        losses = fold.losses(fold.problem.bayes_rule(fold.prior))
        return [losses[fold.training].mean(), losses[fold.test].mean()]

    curve = [[risks(fold) for fold in study.folds(size)] for size in progress(sizes, "Sizes")]
    return ProfileCurve(np.array(sizes), *np.transpose(curve))


def compare_classifiers(
    X: Any,
    y: Any,
    n_profiles: int | None = None,
    *,
    beta: float = 0.5,
    loss: Any = None,
    n_folds: int = 10,
    random_state: Seed = None,
) -> Comparison:
    """Cross-validate Bayes, box-constrained and minimax rules against two usual classifiers.

    Logistic regression and a random forest run on the raw features and on the discretised ones,
    where each row is replaced by its centroid. They take the decision of least expected loss.
    `n_profiles` defaults to the paper's choice, from `profile_curve`.
    """
    study = Study(X, y, loss, n_folds, random_state)
    if n_profiles is None:
        curve = profile_curve(X, y, loss=loss, n_folds=n_folds, random_state=study.seed)
        n_profiles = curve.paper_choice()
    box = Box.from_beta(*study.training_and_minimax_priors(n_profiles), beta)
    rivals = {
        "Logistic": LogisticRegression(max_iter=2000),
        "Forest": RandomForestClassifier(random_state=study.seed),
    }
    scores, optima, held_out = {}, {}, {}
    for number, fold in enumerate(progress(study.folds(n_profiles), "Folds", n_folds)):
        losses = {}
        for name, model in rivals.items():
            losses[f"{name}, raw"] = fold.model_losses(model, fold.points)
            losses[f"{name}, discretised"] = fold.model_losses(model, fold.centroids)
        for name, priors in [
            ("Bayes", Box(fold.prior, fold.prior)),
            ("Box", box),
            ("Minimax", None),
        ]:
            solution = solve_minimax(fold.problem, priors)
            losses[name] = fold.losses(solution.rule)
            optima[name, number] = [solution.risk, *solution.prior]
        for name, row_losses in losses.items():
            for part, rows in [("training", fold.training), ("test", fold.test)]:
                risks = study.class_means(row_losses, rows)
                scores[name, part, number] = [row_losses[rows].mean(), *risks]
        held_out[number] = pd.DataFrame(losses, index=study.y).iloc[fold.test]
    return Comparison(
        study.classes,
        n_profiles,
        box,
        _frame(scores, ["classifier", "part", "fold"], ["risk", *study.named("risk")]),
        _frame(optima, ["classifier", "fold"], ["V", *study.named("prior")]),
        pd.concat(held_out, names=["fold", "class"]),
    )


def shifted_priors(
    comparison: Comparison,
    box: Any = None,
    *,
    n_priors: int = 1000,
    n_rows: int = 50,
    random_state: Seed = None,
) -> ShiftedPriors:
    """Test each classifier under priors drawn uniformly from `box`, by default the comparison's.

    For each prior, each fold gives a test set of `n_rows` held-out rows in those proportions,
    drawn with replacement. The risks are averaged over the folds.
    """
    rng, n_rows = checks.generator(random_state), checks.count(n_rows, "n_rows")
    box = comparison.box if box is None else read_box(box, comparison.classes)
    priors = box.sample(n_priors, rng)
    class_sizes = np.diff((n_rows * priors.cumsum(axis=1)).round(), prepend=0)
    losses = comparison.held_out_losses
    risks = np.zeros((len(priors), losses.shape[1]))
    for k, label in enumerate(comparison.classes.tolist()):
        if k not in losses.index.get_level_values("class"):
            raise ValueError(f"Class {label!r} has one row, so no test set can hold it.")
        is_used = (np.arange(n_rows) < class_sizes[:, [k]])[..., None]
        pools = [pool.to_numpy() for _, pool in losses.xs(k, level="class").groupby("fold")]
        for pool in pools:
            drawn = pool[rng.integers(len(pool), size=(len(priors), n_rows))]
            risks += (drawn * is_used).mean(axis=1) / len(pools)
    return ShiftedPriors(priors, pd.DataFrame(risks, columns=losses.columns))


def sweep_beta(
    X: Any,
    y: Any,
    n_profiles: int,
    betas: ArrayLike = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    *,
    loss: Any = None,
    n_folds: int = 10,
    random_state: Seed = None,
) -> BetaSweep:
    """Cross-validate the box-constrained rule for each box B_beta of eq. (19)."""
    study, betas = Study(X, y, loss, n_folds, random_state), checks.numbers(betas, "betas", 1)
    ends = study.training_and_minimax_priors(n_profiles)
    folds = progress(study.folds(n_profiles), "Folds", n_folds)
    problems, held_out = zip(
        *((fold.problem, fold.counts(fold.test)) for fold in folds), strict=True
    )
    return _sweep(study.classes, ends, list(problems), list(held_out), betas)


def _sweep(
    classes: np.ndarray,
    ends: tuple[Array, Array],
    problems: list[DiscreteProblem],
    held_out: list[Array],
    betas: Array,
) -> BetaSweep:
    def measure(problem: DiscreteProblem, counts: Array, box: Box) -> list[Array]:
        solution = solve_minimax(problem, box)
        with np.errstate(invalid="ignore"):
            test_risks = (counts @ solution.rule * problem.loss).sum(axis=1) / counts.sum(axis=1)
        return [solution.prior, solution.conditional_risks, test_risks]

    boxes = [Box.from_beta(*ends, beta) for beta in betas]
    results = [
        [measure(*fold, box) for box in boxes] for fold in zip(problems, held_out, strict=True)
    ]
    measured: Array = np.moveaxis(np.array(results), 2, 0)
    return BetaSweep(classes, betas, boxes, problems, ends, held_out, *measured)


def _frame(rows: dict, index_names: list[str], columns: list[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(rows, names=index_names)
    return pd.DataFrame(list(rows.values()), index, columns)
