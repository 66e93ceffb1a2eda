"""Lessons 13 to 15 in figures: the estimated prior beside QuaPy's, robust rules, several caps."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from quapy.method.aggregative import ACC, EMQ
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import minimaxlab as ml
from benchmarks.measure import report
from minimaxlab.minimax.problem import count_table

TABLES = {
    "Framingham": ml.datasets.load_framingham,
    "Abalone": ml.datasets.load_abalone,
    "Spambase": ml.datasets.load_spambase,
}
WIDEST = {"Framingham": 0.28, "Abalone": 0.24}
CAPS = {0: 0.1, 1: 0.15}


def halves(name, seed):
    X, y = TABLES[name](return_X_y=True)
    X, y = pd.get_dummies(X).to_numpy(float), np.unique(y, return_inverse=True)[1]
    return train_test_split(X, y, test_size=0.5, stratify=y, random_state=seed)


def clinics(name, seed):
    """40 batches of 500 rows from the unseen half, each with a prior drawn uniformly."""
    (X, X_new, y, y_new), rng = halves(name, seed), np.random.default_rng(seed)
    model, sizes = ml.MinimaxClassifier(random_state=seed).fit(X, y), np.bincount(y_new)
    scorer = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
    rivals = {
        "QuaPy's EM": EMQ(clone(scorer)).fit(X, y),
        "QuaPy's adjusted count": ACC(scorer).fit(X, y),
    }
    chances, rows = model.predict_proba(X_new), []

    def bayes_at(prior):
        return (chances * prior / model.prior_).argmax(axis=1)

    for prior in rng.dirichlet(np.ones(len(sizes)), 40):
        batch = X_new[rng.choice(len(y_new), 500, p=(prior / sizes)[y_new])]
        try:
            estimate = model.estimate_prior(batch)
        except ml.InfeasibleError:
            rows.append({"refused": 1})
            continue
        guesses = {"ours": estimate.prior} | {n: each.predict(batch) for n, each in rivals.items()}
        labels = {
            "Bayes": bayes_at(model.training_prior_),
            "minimax": chances.argmax(axis=1),
            "adapted": model.adapt(batch).predict(X_new),
            "knowing the prior": bayes_at(prior),
        }
        rows.append(
            {f"error, {n}": np.abs(guess - prior).mean() for n, guess in guesses.items()}
            | {f"risk, {n}": prior @ ml.conditional_risks(y_new, s) for n, s in labels.items()}
            | {"box width": (estimate.box.upper - estimate.box.lower).mean(), "refused": 0}
            | {"box holds": float(estimate.box.contains(prior))}
        )
    return pd.DataFrame(rows)


def refusals(name, seed):
    """40 batches of up to 500 distinct unseen rows. On Framingham, also 500 with sysBP 10 high."""
    X, y = TABLES[name](return_X_y=True)
    y, rng = np.unique(y, return_inverse=True)[1], np.random.default_rng(seed)
    X, X_new, y, y_new = train_test_split(X, y, test_size=0.5, stratify=y, random_state=seed)
    model, sizes, rows = ml.MinimaxClassifier(random_state=seed).fit(X, y), np.bincount(y_new), []

    def batch(prior, n):
        counts = enumerate(rng.multinomial(n, prior))
        return pd.concat(
            [X_new[y_new == k].sample(frac=1, random_state=rng)[:m] for k, m in counts]
        )

    def is_refused(rows):
        try:
            model.estimate_prior(rows)
        except ml.InfeasibleError:
            return 1
        return 0

    for prior in rng.dirichlet(np.ones(len(sizes)), 40):
        rows.append({"true": is_refused(batch(prior, int(min(500, *0.8 * sizes / prior))))})
        if name == "Framingham":  # it has too few sick for a share above a half
            shifted = batch([1 - prior[1] / 2, prior[1] / 2], 500)
            rows[-1]["high"] = is_refused(shifted.assign(sysBP=shifted.sysBP + 10))
    return pd.DataFrame(rows)


def robust_gain(name, n_profiles, seed):
    """Held-out worst-class risk of the robust rule, at several fractions of the radii."""
    X, X_new, y, y_new = halves(name, seed)
    cells, K = ml.KMeansDiscretizer(n_profiles, random_state=seed).fit(X), y.max() + 1
    table, truth = (
        ml.DiscreteProblem.from_counts(count_table(b, cells.transform(a).ravel(), K, n_profiles))
        for a, b in [(X, y), (X_new, y_new)]
    )
    radii = ml.table_radii(np.bincount(y), n_profiles)
    rules = [ml.solve_robust_minimax(table, part * radii).rule for part in (0, 0.25, 1)]
    return [truth.conditional_risks(rule).max() for rule in rules]


def capped_errors(seed):
    X, y = ml.datasets.three_gaussians(20_000, 10_000 + seed)
    model = ml.NPMulticlassClassifier(alpha=CAPS, random_state=seed)
    try:
        return ml.conditional_risks(
            y, model.fit(*ml.datasets.three_gaussians(1000, seed)).predict(X)
        )
    except ml.InfeasibleError:
        return np.full(3, np.nan)


def each_seed(function, n, *arguments):
    return Parallel(-1)(delayed(function)(*arguments, seed) for seed in range(n))


if __name__ == "__main__":
    for name in TABLES:
        means = pd.concat(each_seed(clinics, 10, name)).mean()
        for figure, value in means.items():
            report(f"{name}: {figure}", value)
        ratio = means["error, ours"] / means.filter(like="QuaPy").min()
        report(f"{name}: our error over the better of QuaPy's", ratio, at_most=1.1)
        excess = means["risk, adapted"] - means["risk, knowing the prior"]
        report(f"{name}: adapted risk over knowing the prior", excess, at_most=0.02)
        if name in WIDEST:
            report(f"{name}: the box's mean width", means["box width"], at_most=WIDEST[name])
        refused = pd.concat(each_seed(refusals, 10, name)).mean()
        report(f"{name}: prior shifts refused, with no copies", refused["true"], at_most=0.01)
        if "high" in refused:
            report(f"{name}: refused with 10 added to sysBP", refused["high"], at_least=0.95)
        for T in (20, 120):
            risks = np.mean(each_seed(robust_gain, 20, name, T), axis=0)
            for part, risk in zip(["no", "a quarter of the", "the whole"], risks, strict=True):
                report(f"{name}, {T} profiles, {part} radius: held-out worst class", risk)
    errors = np.array(each_seed(capped_errors, 1000))
    report("three Gaussians: refused", np.isnan(errors[:, 0]).mean())
    n_broken = (errors[:, :2] > [*CAPS.values()]).any(axis=1).sum()
    report("three Gaussians: share of 1,000 runs that break a cap", n_broken / 1000)
    lower = ml.order_statistics.binomial_limits(n_broken, 1000, 0.025)[0]
    report("three Gaussians: lower end of its 95% interval", lower, at_most=0.05)
    report("three Gaussians: uncapped error", np.nanmean(errors[:, 2]), at_most=0.23)
