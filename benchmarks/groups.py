"""Patients with several visits each: do the promises hold for new patients?"""

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import ExtraTreesClassifier

import minimaxlab as ml
from benchmarks.measure import report

ALPHA, DELTA = 0.1, 0.1


def visits(n_patients, rng, most=8):
    """Each has from 1 to `most` visits, which are nearly alike. Half of the patients are ill."""
    patient = np.arange(n_patients).repeat(rng.integers(1, most + 1, n_patients))
    X = rng.normal(size=(n_patients, 4))[patient] + rng.normal(0, 0.1, (len(patient), 4))
    return X + np.outer(patient % 2, [1.5, 0, 0, 0]), patient % 2, patient


def errors(model, is_grouped, rng):
    X, y, patient = visits(600, rng)
    model.set_params(random_state=rng).fit(X, y, groups=patient if is_grouped else None)
    X, y, _ = visits(20_000, rng, most=1)
    return ml.conditional_risks(y, model.predict(X))


def excess(is_grouped, seed):
    model = ml.MinimaxClassifier()
    return errors(model, is_grouped, np.random.default_rng(seed)).max() - model.risk_ - model.gap_


if __name__ == "__main__":
    for is_grouped, title in [(True, "with groups"), (False, "without")]:
        over = np.mean(Parallel(-1)(delayed(excess)(is_grouped, seed) for seed in range(30)))
        report(
            f"{title}: minimax risk over its promise", over, at_most=0.03 if is_grouped else None
        )
        model = ml.NPThresholdClassifier(ExtraTreesClassifier(20), alpha=ALPHA, delta=DELTA)
        runs = ml.monte_carlo(
            lambda rng, m=model, g=is_grouped: errors(m, g, rng), ALPHA, 1500, n_jobs=2
        )
        report(f"{title}: share of 1,500 runs over alpha", runs.violation_rate)
        report(
            f"{title}: lower end of its 95% interval",
            runs.interval[0],
            at_most=DELTA if is_grouped else None,
        )
