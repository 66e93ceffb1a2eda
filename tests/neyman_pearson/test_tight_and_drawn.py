"""The hinge's margin and the drawn vote's limits keep the cap, and a margin of 0 does not."""

import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import brentq, linprog
from scipy.stats import binom, norm, sem
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import minimaxlab as ml
from minimaxlab import bounds
from minimaxlab.neyman_pearson.drawn import exact_limits

POPULATION = ml.datasets.GaussianModel([3])
STUMPS, CUTS = POPULATION.stumps(), np.r_[np.arange(9) / 2, np.inf]
BASES = [lambda X, cut=cut: X[:, 0] > cut for cut in CUTS]


def limit_by_search(misses, n, share):
    return brentq(lambda rate: binom.cdf(misses, n, rate) - share, 0, 1, xtol=1e-14)


@pytest.mark.parametrize(
    ("alpha", "kind", "rows"),
    [(0.1, ("hinge", "tight"), 1199), (0.2, ("hinge", "tight"), 300), (0.1, (ml.DRAWN,), 265)],
)
def test_the_rows_that_each_margin_needs(alpha, kind, rows):
    assert bounds.constraint_level(alpha, rows, 10, 0.05, *kind) > 0
    with pytest.raises(ml.InfeasibleError, match=f"at least {rows:,} protected"):
        bounds.constraint_level(alpha, rows - 1, 10, 0.05, *kind)


@pytest.mark.parametrize(("surrogate", "n"), [("hinge", 1000), (ml.DRAWN, 300)])
def test_the_margin_keeps_the_cap_and_a_margin_of_zero_does_not(surrogate, n):
    def simulate(constraint):
        terms = {"surrogate": surrogate, "constraint": constraint, "n_runs": 400}
        return ml.simulate_votes(STUMPS, (n, n), alpha=0.2, **terms)

    tight, none = simulate("tight"), simulate("empirical")
    assert tight.n_refused == 0
    assert tight.interval[1] < 0.05 < 0.35 < none.interval[0]


@pytest.mark.parametrize(("surrogate", "scale"), [("hinge", 2), (ml.DRAWN, 1)])
@pytest.mark.parametrize(("n_base", "n"), [(1, 50), (10, 300), (200, 2000)])
def test_the_margin_holds_on_the_hardest_population_and_half_of_it_does_not(
    surrogate, scale, n_base, n
):
    """Independent classifiers that each err half the time: the exact chance that one looks good."""
    margin = bounds.margin(n, n_base, 0.05, surrogate, "tight") / scale

    def chance(gap):
        return 1 - binom.sf(np.ceil(n * (0.5 - gap)) - 1, n, 0.5) ** n_base

    assert chance(margin) <= 0.05 < chance(margin / 2)


def test_no_vote_is_further_from_its_estimate_than_the_worst_base_classifier():
    rng = np.random.default_rng(0)
    model = ml.VoteModel(rng.uniform(-1, 1, (30, 4)), rng.random(30), rng.random(30))
    sample = model.sample(50, 50, rng)

    def deviation(weights):
        return abs(model.surrogate_errors(weights)[0] - sample.surrogate_errors(weights)[0])

    assert max(map(deviation, rng.dirichlet([0.3] * 4, 300))) <= max(map(deviation, np.eye(4)))


@pytest.mark.parametrize("seed", range(5))
def test_the_drawn_program_is_the_linear_program_on_true_errors(seed):
    rng = np.random.default_rng(seed)
    patterns = np.c_[rng.choice([-1, 1], (12, 6)), -np.ones(12)]
    model = ml.VoteModel(patterns, rng.random(12), rng.random(12))
    type1, type2 = np.transpose([model.errors(vertex) for vertex in np.eye(7)])
    solution = model.solve(0.25, ml.DRAWN)
    assert solution.type2 == pytest.approx(linprog(type2, [type1], [0.25], [[1] * 7], [1]).fun)
    assert solution.type1 == pytest.approx(type1 @ solution.weights)


@pytest.mark.parametrize("model", [STUMPS, bounds.negative_example(0.2)])
def test_the_oracle_inequality_holds_for_the_true_errors_of_a_drawn_vote(model):
    terms = {"alpha": 0.2, "epsilon": 0, "n_base": model.n_base, "delta": 0.05}
    runs = ml.simulate_votes(model, (10**6, 10**6), alpha=0.2, surrogate=ml.DRAWN, n_runs=100)
    bound = bounds.tighter_type2_bound(10**6, 10**6, surrogate=ml.DRAWN, **terms)
    assert (bound.applies, bound.probability) == (True, pytest.approx(0.9 - 0.1 / model.n_base))
    assert 0 < (runs.type2 - bounds.gamma(model, 0.2, ml.DRAWN)).max() <= bound.value < 0.02


def test_the_classifier_keeps_the_cap_and_its_twin_with_no_margin_does_not():
    def simulate(constraint):
        def trial(rng):
            model = ml.NPVoteClassifier(BASES, alpha=0.2, constraint=constraint, randomized=True)
            weights = model.fit(*POPULATION.sample(200, 200, rng)).weights_
            return weights @ norm.sf(CUTS), weights @ norm.cdf(CUTS - 3)

        return ml.monte_carlo(trial, 0.2, 150)

    assert simulate("strict").interval[1] < 0.05 < simulate("empirical").interval[0]


@pytest.mark.parametrize("protected", [-1, 1])
def test_its_labels_have_the_mean_errors_of_its_base_classifiers(protected):
    """These votes are real numbers, of which only the signs may count."""
    cuts = np.array([0.5, 2.5])
    bases = [lambda X, cut=cut: -protected * 0.1 * np.tanh(X[:, 0] - cut) for cut in cuts]
    model = ml.NPVoteClassifier(bases, alpha=0.2, randomized=True, protected=protected)
    model.set_params(random_state=0).fit(*POPULATION.sample(1000, 1000, 0))
    assert model.weights_.min() > 0.3
    expected = np.array(POPULATION.threshold_errors(cuts)) @ model.weights_
    assert_allclose(POPULATION.estimated_errors(model), expected, atol=0.004)
    assert "one is drawn for each row" in model.summary()


def flag(X):
    return X[:, 0] > 0


def nobody(X):
    return -1


def test_repeated_rows_are_split_in_any_batching():
    X, y = np.repeat([[1], [0], [1], [0]], [500, 500, 900, 100], axis=0), [0] * 1000 + [1] * 1000
    model = ml.NPVoteClassifier([flag, nobody], alpha=0.2, randomized=True, random_state=0)
    stored, rows = pickle.dumps(model.fit(X, y)), np.ones((300, 1), int)
    chance = 0.2 / limit_by_search(500, 1000, 0.05)
    assert model.predict(rows).mean() == pytest.approx(chance, abs=0.01)
    assert np.mean([model.predict([row]) for row in rows]) == pytest.approx(chance, abs=0.01)
    reloaded = [pickle.loads(stored).predict([row]) for row in rows]
    assert np.mean(reloaded) == pytest.approx(chance, abs=0.14)  # unseeded: five standard errors
    assert_array_equal(model.predict(rows, random_state=1), model.predict(rows, random_state=1))
    assert not model.predict(0 * rows).any()


@pytest.mark.parametrize("protected", [0, 1])
def test_on_framingham_the_drawn_vote_has_about_twice_the_power_of_a_coin(protected):
    X, y = ml.datasets.load_framingham(return_X_y=True)
    model, risks = ml.NPVoteClassifier(alpha=0.1, protected=protected, randomized=True), []
    for seed in range(4):
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        labels = cross_val_predict(model.set_params(random_state=seed), X, y, cv=folds)
        risks.append(ml.conditional_risks(y, labels))
    assert np.mean(risks, axis=0)[protected] < 0.1
    assert 1 - np.mean(risks, axis=0)[1 - protected] >= 0.18


def test_the_summed_vote_refuses_framingham_and_names_the_drawn_one():
    model = ml.NPVoteClassifier(alpha=0.1, protected=1, constraint="tight")
    with pytest.raises(ml.InfeasibleError, match="1,199 protected.*randomized=True"):
        model.fit(*ml.datasets.load_framingham(return_X_y=True))


@pytest.mark.parametrize(("n_base", "n"), [(1, 1), (2, 7), (10, 100), (200, 2000)])
def test_no_limit_is_above_hoeffdings(n_base, n):
    counts = np.arange(n + 1)[:, None].repeat(n_base, axis=1)
    hoeffding = counts / n + np.sqrt(np.log(n_base / 0.05) / (2 * n))
    assert (exact_limits(counts, n, 0.05, never_errs=False) <= hoeffding).all()


@pytest.mark.parametrize("n", [5, 60, 557])
def test_nine_independent_limits_fail_with_nearly_all_of_delta_and_no_more(n):
    counts, rates = np.arange(n + 1), np.linspace(0.001, 0.999, 999)[:, None]
    limits = exact_limits(counts[:, None].repeat(10, axis=1), n, 0.05, np.arange(10) == 0)[:, 1]
    one_fails = (binom.pmf(counts, n, rates) * (limits < rates)).sum(axis=1)
    assert 0.046 < 1 - (1 - one_fails.max()) ** 9 <= 0.05


def test_the_fit_is_the_linear_program_on_the_limits():
    X, y = POPULATION.sample(120, 300, 0)
    model = ml.NPVoteClassifier([*BASES[:9], nobody], alpha=0.1, randomized=True).fit(X, y)
    limits = [*(limit_by_search((X[y < 0] > cut).sum(), 120, 0.05 / 9) for cut in CUTS[:9]), 0]
    best = linprog((X[y > 0] <= CUTS).mean(axis=0), [limits], [0.1], [[1] * 10], [1])
    assert_allclose(model.weights_, best.x, atol=1e-8)
    assert (model.solution_.type1, model.solution_.type2) == pytest.approx((0.1, best.fun))
    assert (model.level_, model.n_protected_) == (0.1, 120)


def true_errors(model, cuts, signs=1):
    """Of a drawn vote of stumps on the marker."""
    return model.weights_ @ norm.sf(cuts), model.weights_ @ norm.cdf(cuts - 3 * signs)


def with_default_stumps(model, rng, n=100):
    stumps = model.fit(*POPULATION.sample(n, 100, rng)).stumps_
    return true_errors(model, stumps.cuts, stumps.signs)


def with_few_rows(model, rng):
    return with_default_stumps(model, rng, n=12)


def with_ties(model, rng):
    X, y = POPULATION.sample(100, 100, rng)
    stumps = model.fit(np.floor(X), y).stumps_
    return true_errors(model, stumps.cuts + (stumps.signs > 0), stumps.signs)


def with_groups(model, rng):
    X, y = POPULATION.sample(60, 60, rng)
    patient = np.arange(120).repeat(8)
    stumps = model.fit(X[patient], y[patient], groups=patient).stumps_
    return true_errors(model, stumps.cuts, stumps.signs)


def with_rivals_just_over_the_cap(model, rng):
    """Nine independent tests that each miss 0.11. One of them often shows no miss in 25 rows."""
    y = np.repeat([0, 1], 25)
    X = rng.random((50, 9)) < np.where(y, 1, 0.11)[:, None]
    bases = [nobody, *(lambda X, j=j: X[:, j] > 0 for j in range(9))]
    constant = model.set_params(base_classifiers=bases).fit(X.astype(int), y).weights_[0]
    return 0.11 * (1 - constant), constant


@pytest.mark.filterwarnings("ignore:This (vote keeps|rule is no better)")
@pytest.mark.parametrize(
    "world",
    [with_default_stumps, with_few_rows, with_ties, with_groups, with_rivals_just_over_the_cap],
)
def test_the_limits_keep_the_cap_where_the_sample_errors_do_not(world):
    def simulate(constraint, n_runs):
        settings = {"alpha": 0.1, "randomized": True, "constraint": constraint, "random_state": 0}
        return ml.monte_carlo(lambda rng: world(ml.NPVoteClassifier(**settings), rng), 0.1, n_runs)

    limits, none = simulate("strict", 150), simulate("empirical", 40)
    assert limits.n_refused == 0
    assert limits.interval[1] < 0.05 < none.interval[0]
    assert limits.mean_type2 + 3 * sem(limits.type2) < 0.9  # that of a blind coin


def test_a_column_that_shows_no_miss_is_not_taken_for_the_constant():
    X, y = POPULATION.sample(20, 200, 0)
    model = ml.NPVoteClassifier([flag, lambda X: X[:, 0] > 99], alpha=0.1, randomized=True)
    with pytest.raises(ml.InfeasibleError, match=f"is {1 - 0.025 ** (1 / 20):.3g}.*lambda X: -1"):
        model.fit(X, y)


def test_a_function_that_was_taken_for_the_constant_stays_constant():
    """This one reads only the first row, so it gives one vote for a whole table."""
    X, y = POPULATION.sample(20, 200, 0)
    X[0] = -1
    bases = [lambda X: X[:, 0] > 2, lambda X: X[0, 0] > 0]
    model = ml.NPVoteClassifier(bases, alpha=0.1, randomized=True, random_state=0).fit(X, y)
    assert model.weights_[1] > 0.2
    assert (model.predict(np.linspace(1, 1.9, 200)[:, None]) == -1).all()


def test_a_vote_that_is_worse_than_a_blind_coin_does_not_pass_in_silence():
    is_useless, is_silent = [], []
    for seed in range(60):
        shift, n = [(0, 15), (1, 4), (3, 2), (3, 40)][seed % 4]
        X, y = ml.datasets.GaussianModel([shift]).sample(n, 15, seed)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model = ml.NPVoteClassifier(alpha=0.1, randomized=True, random_state=0).fit(X, y)
        power = model.weights_ @ norm.sf(model.stumps_.cuts - shift * model.stumps_.signs)
        is_useless.append(power < 0.1)
        is_silent.append(not any("blind coin" in str(each.message) for each in caught))
    assert min(sum(is_useless), sum(is_silent)) >= 10
    assert not (np.array(is_useless) & is_silent).any()


def test_a_simulation_uses_the_limits_only_for_errors_that_can_be_counted():
    terms = {"alpha": 0.1, "surrogate": ml.DRAWN, "n_runs": 100}
    runs = ml.simulate_votes(STUMPS, (100, 100), **terms)
    assert (runs.n_refused, runs.mean_type2) == (0, pytest.approx(0.154, abs=0.02))
    unsure = ml.VoteModel([[-1, -0.9], [-1, 1]], [1, 0], [0, 1])
    with pytest.raises(ml.InfeasibleError, match="margin"):
        ml.simulate_votes(unsure, (100, 100), **terms)


def test_the_tight_classifier_promises_and_spends_more_than_the_strict_one():
    X, y = POPULATION.sample(20_000, 2000, 0)
    strict, tight = (
        ml.NPVoteClassifier(BASES, alpha=0.2, constraint=kind).fit(X, y)
        for kind in ("strict", "tight")
    )
    assert 0.2 - strict.level_ == pytest.approx(4 * (0.2 - tight.level_))
    assert "With probability at least 0.95" in tight.summary()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"constraint": "tight", "surrogate": "logit", "alpha": 0.9}, "holds for the hinge"),
        ({"randomized": True, "surrogate": "exponential"}, "solves the hinge program"),
        ({"randomized": "no"}, "True or False"),
        ({"surrogate": ml.DRAWN}, "pass randomized=True"),
    ],
)
def test_a_setting_that_would_void_the_guarantee_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        ml.NPVoteClassifier(**settings).fit(*POPULATION.sample(1000, 100, 0))


def test_a_chance_constraint_refuses_the_drawn_loss():
    with pytest.raises(ValueError, match="use the hinge"):
        ml.solve_chance_constrained([1, 0], [[-1, 1]], alpha=0.1, delta=0.1, surrogate=ml.DRAWN)
