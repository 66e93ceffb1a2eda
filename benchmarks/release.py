"""This checkout against release 0.2.0, taken from git, in turns and each in new processes."""

import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np

from benchmarks.measure import report

ROOT, RELEASE = Path(__file__).parents[1], "7b84195"
TABLES = {
    "Framingham": "ml.datasets.load_framingham(return_X_y=True)",
    "Abalone": "ml.datasets.load_abalone(return_X_y=True)",
    "Spambase": "ml.datasets.load_spambase(return_X_y=True)",
    "wine, 178 rows": "datasets.load_wine(return_X_y=True)",
    "40,000 x 15": "datasets.make_classification(40_000, 15, n_informative=8, random_state=0)",
    "200 classes, 4,000 rows": "datasets.make_blobs(4000, 10, centers=200, random_state=0)",
}
COSTS = """
import pickle, minimaxlab as ml
from sklearn import datasets
from benchmarks.measure import seconds
(X, y), model = {}, ml.MinimaxClassifier(random_state=0)
print(seconds(lambda: model.fit(X, y), repeats=3 if len(y) < 4000 else 1))
print(seconds(lambda: model.predict(X[:1]), repeats=30), seconds(lambda: model.predict(X)))
print(len(pickle.dumps(model)) / 1e6)
"""


def least(folders, script, repeats):
    """For each folder, the least of each number that the script prints."""
    command, env = [sys.executable, "-c", script], os.environ | {"PYTHONPATH": ROOT}
    runs = [
        [subprocess.check_output(command, cwd=folder, env=env).split() for folder in folders]
        for _ in range(repeats)
    ]
    return np.array(runs, dtype=float).min(axis=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as release:
        command = ["git", "archive", RELEASE, "minimaxlab"]
        with tarfile.open(fileobj=BytesIO(subprocess.check_output(command, cwd=ROOT))) as archive:
            archive.extractall(release)
        for name, table in TABLES.items():
            then, now = least([release, ROOT], COSTS.format(table), 1 if "200" in name else 2)
            for j, task in enumerate(["a fit", "one row", "all rows"]):
                title = f"{name}, {task}: {now[j]:.3g} s over the release's"
                report(title, now[j] / then[j], at_most=None if task == "all rows" else 1)
            report(f"{name}: megabytes of pickle, from {then[3]:.3g}", now[3], at_most=12)
