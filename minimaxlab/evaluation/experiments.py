"""The experiments of section 5 of Gilet, Barbosa and Fillatre, for any table.

All are stratified cross-validations. A randomised rule is charged its expected loss on each row,
which leaves out the luck of its draws.
"""

from collections.abc import Sequence
from dataclasses import field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from minimaxlab import checks
from minimaxlab.checks import Array, Indices, Seed
from minimaxlab.evaluation.study import Fold, Study
from minimaxlab.inputs.labels import read_box
from minimaxlab.inputs.sample import warn_of_rare_classes
from minimaxlab.minimax.box import Box, solve_beta
from minimaxlab.minimax.exact import solve_minimax
from minimaxlab.minimax.problem import DiscreteProblem, Prior, Risks, Rule, confusion_risks
from minimaxlab.progress import progress
from minimaxlab.records import Record


class ProfileCurve(Record):
    """The Bayes rule's risk against the number of k-means profiles: Figure 3, left."""

    sizes: Indices
    training: Array  #: folds x sizes
    validation: Array  #: folds x sizes

    def paper_choice(self, tolerance: float = 0.01) -> int:
        """The last size before mean validation risk first exceeds training risk by `tolerance`."""
        is_close = (self.validation - self.training).mean(axis=0) <= tolerance
        return int(self.sizes[max(np.cumprod(is_close).sum() - 1, 0)])


class Comparison(Record):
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


class ShiftedPriors(Record):
    """Held-out risks when the class proportions of the test set change: Figure 3, right."""

    priors: Array  #: n x K
    risks: pd.DataFrame  #: a row per prior and a column per classifier


class BetaSweep(Record):
    """The box-constrained rule as its box grows: Figure 4."""

    classes: np.ndarray
    betas: Array
    boxes: list[Box] = field(repr=False)  #: one per beta
    folds: list[Fold] = field(repr=False)
    ends: tuple[Prior, Prior] = field(repr=False)  #: the training and minimax priors
    priors: Array  #: folds x betas x K: the least favorable priors
    training_risks: Array  #: folds x betas x K: the rule's class-conditional risks
    test_risks: Array  #: the same on the held-out rows; NaN for a class that a fold lacks

    @property
    def problems(self) -> list[DiscreteProblem]:
        """The training table of each fold."""
        return [fold.problem for fold in self.folds]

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
        return _sweep(self.classes, self.folds, self.ends, checks.numbers(betas, "betas", 1))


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
    study = _study(X, y, loss, n_folds, random_state)
    sizes = sorted(checks.count(size, "Each size") for size in sizes)

    def risks(fold: Fold) -> list[float]:
        losses = _rule_losses(study, fold, fold.problem.bayes_rule(fold.prior))
        return [losses[fold.training].mean(), losses[fold.test].mean()]

    curve = [list(map(risks, study.kmeans_folds(size))) for size in progress(sizes, "Sizes")]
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
    study = _study(X, y, loss, n_folds, random_state)
    if n_profiles is None:
        curve = profile_curve(X, y, loss=loss, n_folds=n_folds, random_state=study.seed)
        n_profiles = curve.paper_choice()
    folds = list(study.kmeans_folds(n_profiles))
    ends = _training_and_minimax_priors(study, folds)
    rivals = {
        "Logistic": LogisticRegression(max_iter=2000),
        "Forest": RandomForestClassifier(random_state=study.seed),
    }
    scores, optima, held_out = {}, {}, {}
    for number, fold in enumerate(progress(folds, "Folds")):
        points = fold.discretizer.encoder_.transform(study.sample.rows)
        centroids = fold.discretizer.cells_.cluster_centers_[fold.profiles]
        losses = {}
        for name, model in rivals.items():
            losses[f"{name}, raw"] = _model_losses(study, fold, model, points)
            losses[f"{name}, discretised"] = _model_losses(study, fold, model, centroids)
        losses["Bayes"] = _rule_losses(study, fold, fold.problem.bayes_rule(fold.prior))
        optima["Bayes", number] = [fold.problem.bayes_risk(fold.prior), *fold.prior]
        for name, solution in [
            ("Box", solve_beta(partial(solve_minimax, fold.problem), *ends, beta)[1]),
            ("Minimax", solve_minimax(fold.problem)),
        ]:
            losses[name] = _rule_losses(study, fold, solution.rule)
            optima[name, number] = [solution.risk, *solution.prior]
        for name, row_losses in losses.items():
            for part, rows in [("training", fold.training), ("test", fold.test)]:
                risks = _class_means(study, row_losses, rows)
                scores[name, part, number] = [row_losses[rows].mean(), *risks]
        held_out[number] = pd.DataFrame(losses, index=study.y).iloc[fold.test]
    return Comparison(
        study.classes,
        n_profiles,
        Box.from_beta(*ends, beta),
        _frame(scores, ["classifier", "part", "fold"], ["risk", *_named("risk", study)]),
        _frame(optima, ["classifier", "fold"], ["V", *_named("prior", study)]),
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
    study, betas = _study(X, y, loss, n_folds, random_state), checks.numbers(betas, "betas", 1)
    folds = list(progress(study.kmeans_folds(n_profiles), "Folds", n_folds))
    return _sweep(study.classes, folds, _training_and_minimax_priors(study, folds), betas)


def _sweep(
    classes: np.ndarray, folds: list[Fold], ends: tuple[Prior, Prior], betas: Array
) -> BetaSweep:
    def measure(fold: Fold, beta: float) -> list[Array]:
        _, solution = solve_beta(partial(solve_minimax, fold.problem), *ends, beta)
        test_risks = confusion_risks(fold.test_counts @ solution.rule, fold.problem.loss)
        return [solution.prior, solution.conditional_risks, test_risks]

    boxes = [Box.from_beta(*ends, beta) for beta in betas]
    measured: Array = np.array([[measure(fold, beta) for beta in betas] for fold in folds])
    return BetaSweep(classes, betas, boxes, folds, ends, *np.moveaxis(measured, 2, 0))


def _study(X: Any, y: Any, loss: Any, n_folds: int, random_state: Seed) -> Study:
    study = Study(X, y, loss, n_folds, random_state)
    warn_of_rare_classes(study.sample)
    return study


def _training_and_minimax_priors(study: Study, folds: list[Fold]) -> tuple[Prior, Prior]:
    """The two ends of eq. (19). V is flat at its top, so the second is a mean over folds."""
    priors = [solve_minimax(fold.problem).prior for fold in folds]
    return study.sample.shares, np.mean(priors, axis=0)


def _rule_losses(study: Study, fold: Fold, rule: Rule) -> Array:
    """The expected loss of a rule on each row."""
    return (rule @ study.loss.T)[fold.profiles, study.y]


def _model_losses(study: Study, fold: Fold, model: Any, features: Array) -> Array:
    """The loss on each row of a classifier that takes the decision of least expected loss."""
    fitted = clone(model).fit(features[fold.training], study.y[fold.training])
    return study.loss[study.y, (fitted.predict_proba(features) @ study.loss).argmin(axis=1)]


def _class_means(study: Study, losses: Array, rows: Indices) -> Risks:
    """The mean of `losses` within each class, over `rows`; NaN for a class that they lack."""
    y, size = study.y[rows], len(study.classes)
    with np.errstate(invalid="ignore"):
        return np.bincount(y, losses[rows], size) / np.bincount(y, minlength=size)


def _named(quantity: str, study: Study) -> list[str]:
    return [f"{quantity} of {label}" for label in study.classes]


def _frame(rows: dict, index_names: list[str], columns: list[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(rows, names=index_names)
    return pd.DataFrame(list(rows.values()), index, columns)
