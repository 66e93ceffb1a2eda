"""The default rule on plain arrays, against closed forms and brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import softmax
from scipy.stats import norm

import minimaxlab as ml
from minimaxlab.minimax import cautious
from tests import games


def marker(sizes, gap, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    x = np.random.default_rng(seed).normal(gap * y)
    return norm.pdf(x[:, None], gap * np.arange(len(sizes))), y


@pytest.mark.parametrize("seed", range(6))
def test_with_many_rows_it_is_the_minimax_rule(seed):
    rng, grid = np.random.default_rng(seed), norm.pdf(np.linspace(-5, 8, 900)[:, None], [0, 1.5, 3])
    loss, box = rng.uniform(1, 4, (3, 3)) * (1 - np.eye(3)), games.random_box(rng, 3)
    truth = ml.DiscreteProblem.from_counts(grid.T, loss)
    prior = ml.cautious_prior(*marker([8000] * 3, 1.5, seed), loss, box)
    assert box.contains(prior)
    risk = box.worst_risk(truth.conditional_risks(truth.bayes_rule(prior)))
    assert risk <= 1.04 * games.plain_program(truth, box)


@pytest.mark.parametrize("cost", [1, 10, 100])
def test_no_other_prior_has_a_clearly_lower_mean_worst_case(cost):
    (likelihoods, y), loss = marker([3000, 600], 2.5, 0), np.array([[0, 1], [cost, 0]])
    chances, sizes = likelihoods / likelihoods.sum(axis=1, keepdims=True), np.bincount(y)

    def mean_worst(prior):
        said = cautious.decisions(chances, prior, loss)
        table = cautious.HeldOut(chances, y, 1 / sizes[y], sizes).estimated(
            said, cautious.caution(loss)
        )
        errors = (table / table.sum(axis=1, keepdims=True))[[0, 1], [1, 0]]
        spread = np.sqrt((1 - errors) / (sizes * errors + (1 - errors) / 2 + 1e-12))
        noise = np.random.default_rng(0).normal(size=(20_000, 2))
        return (errors * [1, cost] * np.exp(spread * noise)).max(axis=1).mean()

    best = min(mean_worst(softmax([0, odds])) for odds in np.linspace(-3, 3, 61))
    assert mean_worst(ml.cautious_prior(likelihoods, y, loss)) <= 1.05 * best


def test_the_units_of_the_loss_and_of_each_row_do_not_matter():
    (likelihoods, y), loss = marker([300, 60], 2, 0), np.array([[0, 1], [20, 0]])
    scaled = likelihoods * np.random.default_rng(0).uniform(0.1, 9, (360, 1))
    assert_allclose(
        ml.cautious_prior(scaled, y, 1e-7 * loss), ml.cautious_prior(likelihoods, y, loss)
    )


def test_fewer_independent_rows_make_it_more_cautious():
    (likelihoods, y), loss = marker([2000, 2000], 3, 0), [[0, 1], [100, 0]]
    sure, unsure = (ml.cautious_prior(likelihoods, y, loss, sizes=[2000, n]) for n in (2000, 40))
    assert unsure[1] > 1.1 * sure[1]


def test_the_expected_table_sees_errors_too_rare_to_count():
    likelihoods, y = marker([3000, 50], 3, 0)
    chances, cut = likelihoods / likelihoods.sum(axis=1, keepdims=True), 0.1
    said = 1 * (np.log(chances[:, 1] / chances[:, 0]) > 3 * cut - 4.5)
    assert said[y == 1].all()
    table = cautious.expected_table(chances, said, 2, 1 / np.bincount(y)[y])
    assert table[1, 0] == pytest.approx(norm.cdf(cut - 3), rel=0.2)


def test_caution_is_for_errors_far_dearer_than_a_blind_coin():
    for K in (2, 3, 20):
        assert not cautious.caution(1 - np.eye(K)).any()
    assert_allclose(cautious.caution(np.array([[0, 1], [100, 0]])), [0, 1 - 2 / 101], atol=1e-5)
    assert (cautious.caution(np.array([[0, 99, 1], [99, 0, 1], [99, 99, 0]])) > 0.9).all()


@pytest.mark.parametrize("seed", range(20))
def test_natures_replies_to_a_stack_of_risks_solve_her_program(seed):
    rng = np.random.default_rng(seed)
    box, stack = games.random_box(rng, 5), rng.integers(4, size=(6, 5)) / 3
    for prior, risks in zip(box.worst_priors(stack), stack, strict=True):
        best = linprog(-risks, A_eq=[[1] * 5], b_eq=[1], bounds=np.c_[box.lower, box.upper])
        assert box.contains(prior)
        assert prior @ risks == pytest.approx(-best.fun)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"y": ["a", "b", "a"]}, "class number.*np.unique"),
        ({"y": [0, 0, 0]}, "all of 0 to 1"),
        ({"y": [0, 1]}, "each of the 3 rows"),
        ({"likelihoods": [[1, -2], [1, 1], [1, 1]]}, "negative"),
        ({"likelihoods": [[0, 0], [1, 1], [1, 1]]}, "some class must show the row"),
        ({"weights": [1, 0, 1]}, r"class\[1\] is 0"),
        ({"sizes": [3]}, "each of the 2 classes"),
        ({"loss": np.ones((3, 3))}, "2 classes need 2 x 2"),
    ],
)
def test_bad_input_names_its_cause(changed, message):
    with pytest.raises(ValueError, match=message):
        ml.cautious_prior(**{"likelihoods": [[2, 1], [1, 2], [1, 1]], "y": [0, 1, 0]} | changed)
