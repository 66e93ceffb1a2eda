"""The default `MinimaxClassifier`: how its cost grows with the rows."""

import numpy as np
from scipy import sparse

import minimaxlab as ml
from benchmarks.measure import in_new_process, peak_megabytes, report, seconds


def sparse_cost(n_rows, n_columns):
    """Added megabytes, over those of the dense matrix. Thirty words a row; a few tell the class."""
    rng, y = np.random.default_rng(0), np.arange(n_rows) % 2
    words = np.c_[
        rng.integers(n_columns, size=(n_rows, 29)), rng.integers(20, size=n_rows) + 15 * y
    ]
    X = sparse.csr_array(
        (np.ones(words.size), words.ravel(), np.arange(0, words.size + 1, 30)), (n_rows, n_columns)
    )
    model, before = ml.MinimaxClassifier(random_state=0), peak_megabytes()
    time = seconds(lambda: model.fit(X, y).predict(X), repeats=1)
    return time, (peak_megabytes() - before) / (8 * n_rows * n_columns / 2**20)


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
    report("seconds for a fit on Framingham", fit_time, at_most=5)

    time, share = in_new_process(sparse_cost, 10_000, 100_000)
    report("sparse, 10,000 x 100,000: seconds", time)
    report("sparse, 10,000 x 100,000: added memory over the dense matrix's", share, at_most=0.1)
