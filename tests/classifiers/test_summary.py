"""A summary opens with what new rows can expect, and its levels hold."""

import re
from warnings import catch_warnings

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.linear_model import LogisticRegression

import minimaxlab as ml
from benchmarks.levels import one_training_set
from minimaxlab.classifiers.rules import bayes_on_table


def bells(sizes, distance, seed=0):
    y = np.repeat(range(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(distance * y)[:, None], y


def opening(model):
    """The expected risk, its standard error, and the bound."""
    words = r"New rows can expect .* about (\S+) ± (\S+), .*\n.* at most (\S+)\."
    return [float(number) for number in re.match(words, model.summary()).groups()]


def test_the_bound_holds_though_its_rows_chose_the_rule_and_the_error_is_the_right_size():
    figures, grid = [], np.linspace(-4, 5.5, 2000)
    for seed in range(80):
        model = ml.MinimaxClassifier(np.ravel, random_state=0).fit(*bells((150, 150), 1.5, seed))
        cut = grid[model.predict(grid[:, None]).argmax()]
        figures.append([*opening(model), max(norm.sf(cut), norm.cdf(cut - 1.5))])
    risk, error, bound, true = np.transpose(figures)
    assert np.mean(true <= bound) >= 0.92
    assert np.mean(bound - risk) < 3 * error.mean()
    assert np.sqrt(np.mean((risk - true) ** 2)) == pytest.approx(error.mean(), rel=0.3)


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_said_to_be_no_better_than_a_blind_coin(seed):
    model = ml.MinimaxClassifier(LogisticRegression(), random_state=seed)
    assert "no better than a blind coin" in model.fit(*bells((300, 300), 0, seed)).summary()
    assert not re.search("blind|handful", model.fit(*bells((300, 300), 1, seed)).summary())


def test_a_blind_coin_is_known_exactly():
    model = ml.MinimaxClassifier(loss=[[0, 1], [100, 0]]).fit(
        np.zeros((330, 1)), bells((300, 30), 0)[1]
    )
    assert opening(model) == [0.99, 0, 0.99]


def test_no_miss_among_a_few_dear_rows_is_not_a_risk_of_zero():
    model = ml.MinimaxClassifier(np.ravel, loss=[[0, 1], [100, 0]], random_state=0)
    risk, error, bound = opening(model.fit(*bells((950, 50), 4)))
    assert bound == pytest.approx(100 * (1 - 0.025 ** (1 / 50)), rel=0.05)
    assert 0.05 < risk < error  # the small class's error counts, though it is not the worst
    assert "A handful of rows decides the figure" in model.summary()
    assert not re.search(r"[ ,]0 ± ", model.summary())


@pytest.mark.parametrize("seed", range(5))
def test_an_adapted_table_holds_out_each_row_in_turn(seed):
    rng = np.random.default_rng(seed)
    counts, loss, prior = rng.poisson(2, (3, 12)) + 1, rng.random((3, 3)), rng.dirichlet([5] * 3)
    sizes, risks = counts.sum(axis=1), np.zeros(3)
    loss = (1 + loss / 5) * (1 - np.eye(3))
    for k, t in np.ndindex(counts.shape):
        said = ((counts[:, t] - np.eye(3)[k]) / sizes * prior @ loss).argmin()
        risks[k] += counts[k, t] * loss[k, said] / sizes[k]
    solved = bayes_on_table(ml.DiscreteProblem.from_counts(counts, loss), prior, sizes)
    assert solved.held_out.risks == pytest.approx(risks)


def test_a_power_comes_first_with_exact_limits_from_a_quarter_of_the_rows():
    model = ml.NPThresholdClassifier(LogisticRegression(), alpha=0.1, random_state=0)
    words = model.fit(*bells((1000, 280), 1)).summary()
    low, high = re.match(r"On new rows its power is about \S+ \((\S+) to (\S+),", words).groups()
    exact = binomtest(70 - int(re.search(r"(\d+) of 70 rows of 1", words)[1]), 70).proportion_ci()
    assert exact.low - 0.01 < float(low) <= exact.low
    assert exact.high <= float(high) < exact.high + 0.01
    assert "handful" not in words
    assert "it rests on 10" in model.fit(*bells((1000, 40), 1)).summary()


def test_several_caps_are_stated_as_the_theorem_has_them():
    model = ml.NPMulticlassClassifier(LogisticRegression(), alpha={0: 0.2, 1: 0.3}, random_state=0)
    words = model.fit(*bells((400, 400, 400), 3)).summary()
    assert "both succeeds and breaks a cap is at most 0.05" in words
    assert re.search(r"on 2, which has no cap, is about \S+ \(\S+ to ", words)
    assert "blind" not in words
    with catch_warnings(action="ignore"):
        words = model.set_params(alpha={0: 0.1}).fit(*bells((300, 300, 300), 0)).summary()
    assert "no better than a blind coin" in words


def test_an_adapted_rule_does_not_take_its_shares_for_known():
    model = ml.MinimaxClassifier(LogisticRegression(), random_state=0).fit(*bells((900, 900), 1.5))
    few, many = (model.adapt(bells((5 * n, n), 1.5, 1)[0]) for n in (2, 2000))
    assert opening(few)[2] > opening(many)[2] + 0.05
    assert "adapted" not in few.fit(*bells((90, 90), 1.5)).summary()


@pytest.mark.parametrize(("world", "n_levels"), [("skewed", 11), ("3 classes in a row", 9)])
def test_the_audit_of_levels_reads_every_figure(world, n_levels):
    table = one_training_set(world, "default", seed=1)
    assert table["level"].nunique() == n_levels
    assert table["holds"].mean() > 0.75
