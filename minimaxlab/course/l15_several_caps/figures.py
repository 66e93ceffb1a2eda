"""Figures of lesson 15: the triage table, and caps that are learned from samples."""

import numpy as np
from scipy.spatial import KDTree

from minimaxlab.classifiers.several_caps import NPMulticlassClassifier
from minimaxlab.course.kit.picture import Picture
from minimaxlab.course.kit.style import GREY, LEVEL_LINE, NP, class_color, dot, new_figure, styled
from minimaxlab.course.kit.words import in_brackets
from minimaxlab.course.l15_several_caps.models import CLASSES, PROFILES, TRIAGE, closeness, squares
from minimaxlab.datasets.synthetic import three_gaussians
from minimaxlab.minimax.problem import DiscreteProblem, count_table
from minimaxlab.neyman_pearson.lemma import solve_capped

CAPS = {0: 0.15, 1: 0.2}


@styled
def triage_table() -> Picture:
    """Three kinds of chest pain, and which of two tests comes out abnormal for each."""
    figure, panels = new_figure(3, height=2.6, sharey=True)
    for k, axes in enumerate(panels):
        axes.bar(PROFILES, TRIAGE.likelihoods[k], color=class_color(k))
        axes.set_title(CLASSES[k])
        axes.tick_params("x", labelsize=10.5)
    panels[0].set_ylabel("share of the class")
    rows = [f"{n} {in_brackets(p, 1)}" for n, p in zip(CLASSES, TRIAGE.likelihoods, strict=True)]
    return Picture(figure, "; ".join(rows), alt="A bar chart of four profiles for each class.")


@styled
def caps_from_samples(n_samples: int = 100, random_state: int = 0) -> Picture:
    """True errors of the capped classes, for training sets of 1,000 rows from each Gaussian."""
    (cells, in_cell), (points, shares) = squares(19), squares(120)
    truth, nearest, naive, safe = DiscreteProblem(in_cell), KDTree(cells), [], []
    for rng in np.random.default_rng(random_state).spawn(n_samples):
        X, y = three_gaussians(1000, rng)
        table = DiscreteProblem.from_counts(count_table(y, nearest.query(X)[1], 3, len(cells)))
        rule = solve_capped(table, CAPS).rule
        unseen = ~table.likelihoods.any(axis=0)  # any label suits the table there
        rule[unseen] = np.eye(3)[closeness(cells[unseen]).argmax(axis=1)]
        naive.append(truth.conditional_risks(rule))
        model = NPMulticlassClassifier(closeness, alpha=CAPS, random_state=rng).fit(X, y)
        safe.append((shares * (model.predict(points) != np.arange(3)[:, None])).sum(axis=1))

    figure, panels = new_figure(2, height=3.3, sharex=True, sharey=True)
    runs, words = {"caps on the table": np.array(naive), "in two steps": np.array(safe)}, []
    for axes, (name, risks), color in zip(panels, runs.items(), (GREY, NP), strict=True):
        axes.plot(*risks.T[:2], **dot(color, markersize=6))
        axes.plot([0, CAPS[0], CAPS[0]], [CAPS[1], CAPS[1], 0], **LEVEL_LINE)
        axes.set(title=name, xlim=(0.05, 0.23), ylim=(0.1, 0.28), xlabel="true error of class 1")
        n_broken = (risks[:, :2] > [*CAPS.values()]).any(axis=1).sum()
        words.append(
            f"{name.capitalize()}: {n_broken} of {n_samples} break a cap. "
            f"Mean errors {in_brackets(risks.mean(axis=0))}."
        )
    panels[0].set_ylabel("true error of class 2")
    return Picture(figure, "\n".join(words), alt="Two clouds of points: outside the caps, and in.")
