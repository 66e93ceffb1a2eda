"""The default `MinimaxClassifier`: held-out risk, and how its cost grows with the rows."""

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import minimaxlab as ml
from benchmarks.measure import in_new_process, peak_megabytes, report, seconds


def held_out_risk(X, y, loss, seed):
    model = ml.MinimaxClassifier(loss=loss, random_state=seed)
    folds = StratifiedKFold(10, shuffle=True, random_state=seed)
    return ml.worst_case_risk(y, cross_val_predict(model, X, y, cv=folds, n_jobs=2), loss=loss)


def cost(n_rows):
    before = peak_megabytes()
    X, y = ml.datasets.GaussianModel(np.linspace(0, 1, 10)).sample(0.85 * n_rows, 0.15 * n_rows, 0)
    time = seconds(lambda: ml.MinimaxClassifier(random_state=0).fit(X, y), repeats=1)
    return time, peak_megabytes() - before


if __name__ == "__main__":
    (time, memory), (big_time, big_memory) = (in_new_process(cost, n) for n in (10**5, 10**6))
    report("seconds at a million rows by 10 columns", big_time)
    report("time at a million rows over 100,000", big_time / time, at_most=13)
    report("added megabytes at a million rows", big_memory)
    report("memory at a million rows over 100,000", big_memory / memory, at_most=13)

    framingham = ml.datasets.load_framingham(return_X_y=True)
    fit_time = seconds(lambda: ml.MinimaxClassifier(random_state=0).fit(*framingham))
    report("seconds for a fit on Framingham", fit_time, at_most=3)
    abalone, distance = ml.datasets.load_abalone(return_X_y=True), [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    for name, data, loss, target in [
        ("Framingham", framingham, None, 0.345),
        ("Abalone", abalone, distance, 0.37),
    ]:
        risks = [held_out_risk(*data, loss, seed) for seed in range(5)]
        report(
            f"{name}: held-out worst-class risk, mean of 5 seeds", np.mean(risks), at_most=target
        )
        report(f"{name}: the worst of those seeds", max(risks), at_most=target)
