"""What the results draw: their own numbers, under labels that stay as typed and apart."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import minimaxlab as ml


@pytest.fixture(autouse=True)
def _no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def world(labels, n=60):
    k = np.arange(n * len(labels)) % len(labels)
    return np.random.default_rng(0).normal(2 * np.eye(len(labels))[k]), np.array(labels)[k]


def audited(X, y, **settings):
    return ml.audit(LogisticRegression().fit(X, y), X, y, **settings)


def compared(X, y, **settings):
    return ml.compare_rules(X, y, estimator=LogisticRegression(), n_folds=2, **settings)


def ends(bars):
    return np.array(bars.get_segments())[:, :, 0]


def test_an_audit_draws_its_table_and_its_cap_on_the_axes_given():
    X, y = world(["a", "b"], 200)
    model = ml.NPThresholdClassifier(LogisticRegression(), alpha=0.2, protected="b").fit(X, y)
    result, ax = ml.audit(model, X, y, sensitive_features=X[:, 0] > 1), Figure().subplots()
    assert result.plot(ax=ax) is ax
    assert plt.get_fignums() == []
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["a, False", "a, True", "b, False", "b, True"]
    assert_allclose(ax.lines[0].get_xydata(), np.c_[result.table["rate"], range(4)])
    assert_allclose(ends(ax.collections[0]), result.table[["low", "high"]])
    caps = [cap.mean(axis=0) for cap in ax.collections[1].get_segments() if len(cap)]
    assert_allclose(caps, [[0.2, 2], [0.2, 3]])
    assert ax.texts[3].get_text() == "{1} of {0}".format(*result.table.iloc[3, :2].astype(int))
    assert f"bound {result.bound:.3g}, or {result.subgroup_bounds.max():.3g}" in ax.get_title()


def test_a_comparison_draws_its_table_its_bounds_and_its_cap():
    result = compared(*world(["a", "b"], 100), protected="b", alpha=0.2)
    ax = result.plot()
    lines = {line.get_label(): line for line in ax.lines}
    for (rule, risks), bars in zip(result.table.iterrows(), ax.collections, strict=True):
        assert_allclose(lines[rule].get_xdata(), risks)
        assert_allclose(np.round(lines[rule].get_ydata()), range(5))
        assert_allclose(np.ptp(ends(bars), axis=1), 4 * result.standard_errors.loc[rule])
    assert_allclose(lines["upper bound"].get_xdata(), result.bounds.to_numpy().ravel())
    assert_allclose(np.round(lines["upper bound"].get_ydata()), [3, 4] * 4)
    assert_allclose(lines["cap"].get_xydata().mean(axis=0), [0.2, 1])


@pytest.mark.parametrize("make", [audited, compared])
@pytest.mark.parametrize("n_classes", [2, 20])
def test_long_labels_stay_text_and_apart(make, n_classes):
    labels = [rf"_$\no$ {'a long name ' * 9}{k:02}" for k in range(n_classes)]  # not valid TeX
    result = make(*world(labels, 20))
    for ax in (result.plot(), result.plot(plt.subplots(layout="constrained")[1])):
        ax.figure.canvas.draw()
        texts = ax.get_yticklabels()
        assert texts[1].get_text().startswith(r"_$\no$ a long")
        assert texts[1].get_text().endswith("01")
        boxes = [text.get_window_extent() for text in texts]
        assert all(upper.y0 >= lower.y1 for upper, lower in pairwise(boxes))
        assert min(box.x0 for box in boxes) >= 0


def test_bands_are_drawn_where_they_lie_and_under_their_names():
    good, poor = (ml.band_from_scores(np.arange(200), np.arange(200) + gap) for gap in (120, 20))
    outline = good.plot().collections[0].get_paths()[0]
    for alpha in (0.05, 0.2, 0.3):
        low, high = good.at(alpha)
        powers = [low - 1e-3, low + 1e-3, high - 1e-3, high + 1e-3]
        assert [outline.contains_point((alpha, y)) for y in powers] == [False, True, True, False]
    result = ml.compare_bands(poor, good)
    ax = result.plot(names=("_poor", r"$\good$"))
    ax.figure.canvas.draw()
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    assert names == ["blind coin", "_poor", r"$\good$", r"$\good$ is above"]
    assert_allclose(ends(ax.collections[-1]), result.second_wins)
