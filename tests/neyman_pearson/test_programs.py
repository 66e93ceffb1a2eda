import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize_scalar

import minimaxlab as ml
from minimaxlab.neyman_pearson.convex import two_weight_program

PHI = {"logit": lambda x: np.log2(1 + np.exp(x)), "exponential": np.exp}


def instance(seed, max_base=8):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, max_base + 1)
    skill, squash = rng.uniform(-0.3, 1.5, size), [np.sign, np.tanh][seed % 2]
    lean = rng.normal(0, 0.7, size)
    return [squash(rng.normal(lean + sign * skill, 1, (40, size))) for sign in (-1, 1)]


def test_hinge_agrees_with_highs_and_uses_two_weights():
    for seed in range(300):
        protected, other = instance(seed)
        usage, costs, level = 1 + protected.mean(0), 1 - other.mean(0), seed % 10 / 8 + 0.013
        highs = linprog(costs, [usage], [level], [np.ones(len(costs))], [1])
        if not highs.success:
            with pytest.raises(ml.InfeasibleError, match=f"{usage.min():.4g}"):
                ml.solve_neyman_pearson(protected, other, level)
            continue
        solution = ml.solve_neyman_pearson(protected, other, level)
        assert solution.type2 == pytest.approx(highs.fun, abs=1e-8)
        assert np.mean(1 + protected @ solution.weights) <= level
        assert np.count_nonzero(solution.weights) <= 2


def test_many_two_weight_programs_at_once_agree_with_highs():
    costs, usage = np.random.default_rng(0).integers(0, 6, (2, 300, 4)) / 5  # with many ties
    for cost, use, weights in zip(costs, usage, two_weight_program(costs, usage, 0.3), strict=True):
        highs = linprog(cost, [use], [0.3], [np.ones(4)], [1])
        assert np.isnan(weights).all() != highs.success
        if highs.success:
            assert [cost @ weights, weights.sum()] == pytest.approx([highs.fun, 1])
            assert use @ weights <= 0.3 + 1e-12


@pytest.mark.parametrize("alpha", [0, 0.1, 0.5, 1])
def test_the_lemma_agrees_with_highs(alpha):
    for counts in np.random.default_rng(0).integers(0, 4, (50, 2, 6)):
        protected, other = counts / counts.sum(axis=1, keepdims=True)
        chances = ml.most_powerful_test(protected, other, alpha)
        assert 0 <= chances.min() <= chances.max() <= 1
        assert protected @ chances <= alpha + 1e-12
        best = -linprog(-other, [protected], [alpha], bounds=(0, 1)).fun
        assert other @ chances == pytest.approx(best)


def by_chords(protected, other, level, phi):
    """A second method: replace phi by its chords, and solve one large linear program."""
    knots = np.linspace(-1, 1, 81)
    slopes = np.diff(phi(knots)) / np.diff(knots)
    offsets = phi(knots[:-1]) - slopes * knots[:-1]
    rows, size = np.vstack([protected, -other]), protected.shape[1]
    n = len(protected)
    above_chords = np.hstack([np.kron(slopes[:, None], rows), np.tile(-np.eye(2 * n), (80, 1))])
    return linprog(
        np.r_[np.zeros(size + n), np.ones(n) / n],
        np.vstack([above_chords, np.r_[np.zeros(size), np.ones(n) / n, np.zeros(n)]]),
        np.r_[np.repeat(-offsets, 2 * n), level],
        [np.r_[np.ones(size), np.zeros(2 * n)]],
        [1],
    ).fun


KINKED = ml.Surrogate(lambda x: np.maximum(0, 1 + 2 * x))


@pytest.mark.parametrize("surrogate", [*PHI, KINKED], ids=str)
def test_curved_and_kinked_surrogates_agree_with_a_second_method(surrogate):
    phi = PHI.get(surrogate, KINKED.function)
    for seed in range(16):
        protected, other = instance(seed)
        level = phi(protected).mean(axis=0).min() + 0.05 * (seed % 4 + 1)
        solution = ml.solve_neyman_pearson(protected, other, level, surrogate)
        second = by_chords(protected, other, level, phi)  # a little too high
        assert phi(protected @ solution.weights).mean() <= level
        assert solution.weights.min() >= 0
        assert solution.weights.sum() == pytest.approx(1, abs=1e-12)
        assert solution.type2 == pytest.approx(phi(-other @ solution.weights).mean())
        assert solution.gap <= 1e-5
        assert second - 1e-3 <= solution.type2 <= second + solution.gap + 1e-7


def test_a_level_that_only_a_mixture_meets():
    protected, other = [[1, -1], [-1, 1]], [[1, -1]]  # each column alone pays cosh(1) = 1.54
    solution = ml.solve_neyman_pearson(protected, other, 1.1, "exponential")
    assert solution.weights[0] == pytest.approx((1 + np.arccosh(1.1)) / 2)
    with pytest.raises(ml.InfeasibleError, match="least that any reach is 1\\."):
        ml.solve_neyman_pearson(protected, other, 0.99, "exponential")


@pytest.mark.parametrize("name", ml.SURROGATES)
def test_the_floor_itself_is_met_by_the_constant(name):
    solution = ml.datasets.GaussianModel([3]).stumps().solve(ml.SURROGATES[name].floor, name)
    assert solution.weights[-1] == pytest.approx(1)


@pytest.mark.parametrize("surrogate", ["hinge", "logit"])
def test_row_weights_stand_for_repeated_rows(surrogate):
    (protected, other), counts = instance(3), np.arange(40) % 5
    repeated = [np.repeat(votes, counts, axis=0) for votes in (protected, other)]
    weighted = ml.solve_neyman_pearson(
        protected, other, 0.8, surrogate, weights_protected=counts * 1e8, weights_other=counts
    )
    assert weighted.type2 == pytest.approx(ml.solve_neyman_pearson(*repeated, 0.8, surrogate).type2)


def test_the_finite_class_against_plain_counting():
    for seed in range(50):
        protected, other = (np.c_[votes.round(), -np.ones(40)] for votes in instance(seed))
        pairs = zip((protected >= 0).sum(0), (other <= 0).sum(0), strict=True)
        misses = min(missed for alarms, missed in pairs if alarms <= 12)
        assert ml.solve_finite_class(protected, other, 0.3).type2 == pytest.approx(misses / 40)


def test_floors_and_lipschitz_constants():
    facts = [(phi.floor, phi.lipschitz) for phi in ml.SURROGATES.values()]
    assert_allclose(facts, [(0, 1), (0.452, 1.0547), (0.368, np.e)], atol=2e-4)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_convex_objective_against_a_line_search(scale):
    samples, counts = np.array([[-1, 1], [-1, -0.5]]), np.array([3e7, 7e7])
    level = 0.6 - ml.bounds.tau(2, 0.05, "logit") / 1e4

    def objective(weights):
        return scale * (np.exp(weights[0]) + abs(weights[1] - 0.7))

    def penalised(share):
        risk = counts @ PHI["logit"](samples @ [1 - share, share]) / 1e8
        return objective([1 - share, share]) / scale + 1e3 * max(risk - level, 0)

    best = minimize_scalar(penalised, bounds=(0, 1), options={"xatol": 1e-10})
    solution = ml.solve_chance_constrained(
        objective, samples, counts=counts, alpha=0.6, delta=0.05, surrogate="logit"
    )
    assert solution.value / scale == pytest.approx(best.fun, abs=1e-5)
    assert solution.risk <= solution.level == pytest.approx(level)


VOTES = [[-1, 1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ml.solve_neyman_pearson(VOTES, VOTES, 0.1, "logit"), "floor.*0.452"),
        (lambda: ml.solve_neyman_pearson(VOTES, VOTES, -0.1), "floor"),
        (lambda: ml.solve_finite_class([[1]], [[1]], 0.5), "least type I error is 1"),
        (lambda: ml.solve_chance_constrained([1, 0], VOTES, alpha=0.1, delta=0.05), "14,023"),
    ],
)
def test_what_cannot_be_solved_says_what_it_needs(call, message):
    with pytest.raises(ml.InfeasibleError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ml.solve_neyman_pearson([[0, 2]], VOTES, 0.1), r"protected\[0, 1\] is 2"),
        (lambda: ml.solve_neyman_pearson(VOTES, [[1]], 0.1), "2 columns and votes_other 1"),
        (lambda: ml.solve_neyman_pearson(VOTES, VOTES, 0.1, "square"), "one of"),
        (lambda: ml.solve_neyman_pearson(VOTES, VOTES, 0.1, weights_other=[0]), "not all 0"),
        (lambda: ml.solve_chance_constrained([1, 0], VOTES, alpha=5, delta=0.05), "alpha must"),
        (lambda: ml.solve_chance_constrained([1, 0], VOTES, alpha=0.1, delta=0), "delta must"),
        (lambda: ml.most_powerful_test([40, 60], [80, 20], 0.1), "not percent"),
        (lambda: ml.most_powerful_test([0.4, 0.6], [1], 0.1), "equal length"),
        (lambda: ml.Surrogate(lambda x: 2 + x), "equal 1 at 0"),
        (lambda: ml.Surrogate(lambda x: 1 + 2 * x), "non-negative"),
        (lambda: ml.Surrogate(lambda x: 1 + x**2), "non-decreasing"),
        (lambda: ml.Surrogate(lambda x: 1 + np.tanh(x)), "convex"),
        (lambda: ml.Surrogate(np.exp, np.ones_like), "derivative"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
