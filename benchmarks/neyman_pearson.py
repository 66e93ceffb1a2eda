"""`NPThresholdClassifier` beside MAPIE, its overhead, and the cost of the logit program."""

import warnings
from functools import partial

import numpy as np
from mapie.risk_control import BinaryClassificationController
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import minimaxlab as ml
from benchmarks.measure import in_new_process, peak_megabytes, report, seconds

MODEL, SIZES, ALPHA, DELTA = ml.datasets.GaussianModel(), (557, 3099), 0.1, 0.05
SCORERS = {
    "logistic": LogisticRegression,
    "tree": partial(DecisionTreeClassifier, max_depth=3, random_state=0),
}


def ours(name, rng):
    scorer = None if name == "default" else SCORERS[name]()
    model = ml.NPThresholdClassifier(scorer, alpha=ALPHA, delta=DELTA, random_state=rng)
    with warnings.catch_warnings(action="ignore"):  # a tree may be no better than a coin
        model.fit(*MODEL.sample(*SIZES, rng))
    if name == "logistic":
        return MODEL.linear_errors(model.decision_function)
    return MODEL.estimated_errors(model, 30_000 if scorer is None else 100_000, rng)


class Cut:
    """Says +1 where a scorer's probability reaches a cut, as MAPIE does."""

    def __init__(self, scorer, cut):
        self.scorer, self.cut = scorer, cut

    def predict(self, X):
        return np.where(self.scorer.predict_proba(X)[:, 1] >= self.cut, 1, -1)


def mapie(name, rng):
    """Fixed-sequence testing of MAPIE's default thresholds, on half of the rows."""
    X, y = MODEL.sample(*SIZES, rng)
    X_fit, X_cut, y_fit, y_cut = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
    scorer = SCORERS[name]().fit(X_fit, y_fit)
    controller = BinaryClassificationController(
        scorer.predict_proba, "fpr", ALPHA, 1 - DELTA, fwer_method="fixed_sequence"
    )
    with warnings.catch_warnings(action="ignore"):
        cut = controller.calibrate(X_cut, (y_cut == 1).astype(int)).best_predict_param
    if cut is None:
        return 0.0, 1.0  # no safe threshold was found, so everyone is called protected
    if name == "logistic":
        return MODEL.linear_errors(lambda X: scorer.decision_function(X) - np.log(cut / (1 - cut)))
    return MODEL.estimated_errors(Cut(scorer, cut), random_state=rng)


def logit_program():
    """100,000 rows by 200 strongly correlated votes: 40 stumps on each of 5 features."""
    X, y = MODEL.sample(50_000, 50_000, 0)
    cuts = np.linspace(-2, 2.5, 40)
    votes = [np.sign(X[y == label, :, None] - cuts).reshape(-1, 200) for label in (-1, 1)]
    return seconds(lambda: ml.solve_neyman_pearson(*votes, 0.6, "logit")), peak_megabytes()


def overhead(scorer, X, y):
    alone = seconds(lambda: make_pipeline(StandardScaler(), scorer()).fit(X, y))
    return seconds(lambda: ml.NPThresholdClassifier(scorer()).fit(X, y)) / alone


if __name__ == "__main__":
    time, memory = in_new_process(logit_program)
    report("logit program, 100,000 x 200: seconds", time, at_most=2)
    report("logit program, 100,000 x 200: megabytes in all", memory, at_most=1000)

    tables = {
        "Spambase": ml.datasets.load_spambase(return_X_y=True),
        "3,656 x 5": MODEL.sample(*SIZES, 0),
        "500,000 x 5": MODEL.sample(75_000, 425_000, 0),
    }
    for title, table in tables.items():
        large = HistGradientBoostingClassifier if len(table[0]) > 10**5 else RandomForestClassifier
        for scorer in (LogisticRegression, large):
            name = f"fit time over the scorer's: {scorer.__name__}, {title}"
            report(name, overhead(scorer, *table), at_most=1.5)

    report("type II error of the NP lemma", MODEL.best_type2(ALPHA))
    for name, target in [("default", 0.615), ("logistic", 0.615), ("tree", 0.85)]:
        for method in [ours] if name == "default" else [ours, mapie]:
            runs, title = (
                ml.monte_carlo(partial(method, name), ALPHA, 1000, n_jobs=2),
                f"{name}, {method.__name__}",
            )
            report(f"{title}: share of 1,000 runs over alpha", runs.violation_rate)
            report(f"{title}: lower end of its 95% interval", runs.interval[0], at_most=DELTA)
            report(
                f"{title}: mean type II error",
                runs.mean_type2,
                at_most=target if method is ours else None,
            )
