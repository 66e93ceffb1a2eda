"""Explorers of lesson 11: planning a held-out sample, and comparing scorers by their bands."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.stats import beta
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from minimaxlab import checks
from minimaxlab.checks import Array
from minimaxlab.classifiers.threshold import np_roc_band
from minimaxlab.course.kit.controls import ladder, menu, slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import (
    GREY,
    INK,
    LEVEL_LINE,
    NP,
    area,
    dot,
    legend,
    log_axis,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import as_set
from minimaxlab.datasets import load_spambase
from minimaxlab.neyman_pearson import bounds
from minimaxlab.neyman_pearson.order_statistics import (
    least_held_out,
    mean_type1,
    threshold_rank,
    violation_probability,
)
from minimaxlab.neyman_pearson.roc import NPBand

SIZES = [10, 20, 30, 59, 100, 200, 379, 557, 1000, 2000, 5000, 10_000, 100_000]
WIDEST = 3  # the planner draws errors as multiples of alpha, up to this


@styled
def sample_size_planner(n_held_out: int = 100, n_base: int = 10) -> Explorer:
    """How much of the level α can be spent, with so many held-out protected rows?

    Pass your own number of rows. For comparison, two curves give the largest sample error that
    a vote may have. One of its `n_base` base classifiers is the constant -1.
    """
    sizes = sorted({*SIZES, checks.count(n_held_out, "n_held_out")})
    grid = np.union1d(np.geomspace(10, 10**6, 40).round().astype(int), sizes)
    n_stumps = max(checks.count(n_base, "n_base") - 1, 1)
    drawn, general = ({"color": GREY, "linestyle": style} for style in ("-.", ":"))

    figure, (spread, growth) = new_figure(2, height=3.6)
    spread.set(xlim=(0, WIDEST), ylim=(0, 1.08), yticks=[], ylabel="density over samples")
    spread.set_xticks(range(WIDEST + 1), ["0", "α", *(f"{i}α" for i in range(2, WIDEST + 1))])
    spread.set_xlabel("true type I error")
    log_axis(growth, "x")
    growth.set(xlim=(10, grid[-1]), ylim=(0, 1.1), xticks=[10, 100, 1000, 10**4, 10**5, 10**6])
    growth.set_yticks([0, 0.5, 1], ["0", "α/2", "α"])
    growth.set(xlabel="held-out protected rows, m", ylabel="mean type I error")
    growth.axhline(1, **LEVEL_LINE)
    spread.axvline(1, **LEVEL_LINE, zorder=3)
    entries = {"order statistic": {"color": NP}, "violations": area(INK, 0.8)}
    legend(figure, entries | {"drawn vote": drawn, "general margin": general})

    @cache
    def safe_ranks(alpha: float, delta: float) -> tuple[Array, Array]:
        enough = np.unique(grid.clip(min=least_held_out(alpha, delta)))
        return enough, np.array([threshold_rank(m, alpha, delta) for m in enough])

    def draw(m: int, alpha: float, delta: float) -> str:
        rows, ranks = safe_ranks(alpha, delta)
        growth.plot(rows, mean_type1(rows, ranks) / alpha, color=NP)
        # A stump's limit is within alpha if it misses no more rows than lie above a safe rank.
        rows, ranks = safe_ranks(alpha, delta / n_stumps)
        growth.plot(rows, (1 - ranks / rows) / alpha, **drawn)
        needs = [least_held_out(alpha, share) for share in (delta, delta / n_stumps)]
        needs.append(bounds.least_protected_rows(alpha, n_base, delta))
        rows = np.geomspace(needs[-1], max(needs[-1], grid[-1]), 30)
        growth.plot(rows, 1 - bounds.tau(n_base, delta) / rows**0.5 / alpha, **general)
        k = threshold_rank(m, alpha, delta) if m >= needs[0] else m
        multiples = np.union1d(np.linspace(0, WIDEST, 301), np.linspace(0.85, 1.05, 101))
        density = beta.pdf(alpha * multiples, m - k + 1, k)
        density /= density.max()
        spread.plot(multiples, density, color=NP)
        spread.fill_between(multiples, density, where=multiples >= 1, color=INK, alpha=0.8)
        advice = f"No rank is safe: it takes at least {needs[0]:,} rows. Take the highest,"
        if m >= needs[0]:
            growth.plot(m, mean_type1(m, k) / alpha, **dot(NP, "D"))
            advice = "Take"
        return (
            f"{advice} rank k = {k:,} of m = {m:,}. "
            f"The chance of a violation is {violation_probability(m, k, alpha):.3f}.\n"
            f"The mean type I error is {mean_type1(m, k):.3f}, against α = {as_set(alpha)}.\n"
            "Fewest rows: {:,} here, {:,} for a drawn vote's stump, {:,} with the general margin."
        ).format(*needs)

    controls = {
        "m": ladder("held-out rows, m", n_held_out, sizes, limits=(1, int(grid[-1]))),
        "alpha": slider("level α", 0.1, 0.01, 0.2),
        "delta": ladder("allowed violations, δ", 0.05, [0.001, 0.01, 0.05, 0.1, 0.2, 0.5]),
    }
    return Explorer(
        figure,
        draw,
        controls,
        alt="The density of the true type I error, and its mean rising to α as rows are added.",
    )


@styled
def two_scorers(bands: Mapping[str, NPBand] | None = None) -> Explorer:
    """Two NP-ROC bands, and which scorer is the more powerful at each guaranteed level.

    For your own table, pass {name: ml.np_roc_band(scorer, X, y)} for two or more scorers. The
    first is compared with each of the rest. By default they filter Spambase.
    """
    bands = _spambase_bands() if bands is None else bands
    are_bands = isinstance(bands, Mapping) and all(isinstance(b, NPBand) for b in bands.values())
    if not are_bands or len(bands) < 2:
        raise ValueError("Give two or more bands, as {name: ml.np_roc_band(scorer, X, y)}.")
    alphas = np.linspace(0, 0.3, 301)
    first, *rivals = bands
    limits = {name: band.at(alphas) for name, band in bands.items()}

    figure, axes = new_figure(height=3.7)
    axes.fill_between(alphas, *limits[first], color=NP, alpha=0.6, linewidth=0)
    axes.set(xlim=(0, 0.3), ylim=(0, 1), xlabel="guaranteed level α", ylabel="power, 1 − type II")
    legend(figure, {str(first): area(NP, 0.6), "its rival (outlined)": area(GREY), "α": LEVEL_LINE})

    def draw(rival: str, alpha: float) -> str:
        axes.fill_between(alphas, *limits[rival], color=GREY, alpha=0.25, linewidth=0)
        axes.plot(alphas, np.transpose(limits[rival]), color=INK, linewidth=1)
        axes.axvline(alpha, **LEVEL_LINE)
        return _verdict({name: bands[name] for name in (first, rival)}, alpha)

    return Explorer(
        figure,
        draw,
        {
            "rival": menu("rival", {str(name): name for name in rivals}),
            "alpha": slider("level α", 0.05, 0.005, 0.3, 0.005),
        },
        drag={axes: lambda x, _: {"alpha": round(200 * x) / 200}},
        alt="Two bands of power against the guaranteed level, with a line at the chosen level.",
    )


def _spambase_bands() -> dict[str, NPBand]:
    X, y = load_spambase(return_X_y=True)
    scorers = {
        "logistic": LogisticRegression(max_iter=2000),
        "naive Bayes": GaussianNB(),
        "tree": DecisionTreeClassifier(max_depth=3),
        "forest": RandomForestClassifier(50),
    }
    return {name: np_roc_band(scorer, X, y, random_state=0) for name, scorer in scorers.items()}


def _verdict(pair: Mapping[str, NPBand], alpha: float) -> str:
    powers = {name: band.at(alpha) for name, band in pair.items()}
    listed = "; ".join(f"{name} {low:.2f} to {high:.2f}" for name, (low, high) in powers.items())
    behind, ahead = sorted(powers, key=lambda name: float(powers[name][0]))
    if any(band.alphas[0] > alpha for band in pair.values()):
        verdict = "There are too few held-out protected rows to guarantee this level."
    elif powers[ahead][0] > powers[behind][1]:
        verdict = f"The bands are apart: {ahead} is the more powerful."
    else:
        verdict = "The bands overlap: they do not tell the two apart."
    return f"Power at α = {as_set(alpha, 3)}: {listed}.\n{verdict}"
