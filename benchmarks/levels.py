"""The second half of `benchmarks.promises`: how often each stated level holds, and its width.

It reads the figures from `summary()` and `audit`, as a user would. To run this half alone:

    python -m benchmarks.levels [FIRST_SEED [RUNS [WORDS OF A WORLD'S NAME]]]
"""

import re
import sys
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import minimaxlab as ml
from benchmarks.measure import report
from benchmarks.rules import SCORERS, classifier, population
from benchmarks.worlds import WORLDS
from minimaxlab.inputs.sample import read_sample

BOX, BOUND = "the prior's box", "the bound in summary()"
ALPHA, SECOND_CAP, N_TEST, HUGE = 0.2, 0.5, 500, 100_000
N_FOR_CAPS = 60_000  # a cap is nearly all spent, so noise in its error passes for a break


def of_minimax(world, setting, sample, seed, rng):
    """Rows of (level, holds, width). A box that is refused neither holds nor misses."""
    X, shares = population(world)
    K, draw = len(shares), WORLDS[world].draw
    for cost in (100, 1):  # fits of one sample share their scorer
        model = classifier(setting, K, cost, seed).fit(sample, None)
        chances = shares @ model.decision_proba(X)
        true = (chances * model.problem_.loss).sum(axis=1).max()
        stated, bound = re.search(r"about (\S+) ±.*\n.*at most (\S+)\.", model.summary()).groups()
        yield f"{BOUND}, {cost}:1", true <= float(bound) * 1.005, float(bound) - float(stated)

    y = np.arange(N_TEST) % K
    result, rates = ml.audit(model, draw(y, rng)[0], y), 1 - chances.diagonal()
    yield "audit's bound", rates.max() <= result.bound, result.bound - result.risk
    low, high = result.table["low"], result.table["high"]
    yield "audit's limits", np.mean((low <= rates) & (rates <= high)), np.mean(high - low)

    for n in (5 * K * WORLDS[world].visits, 500, *[HUGE] * (seed % 4 == 0 or setting == "SGD")):
        prior, name = rng.dirichlet(np.ones(K) / 2), f"{n:,}" if n >= 500 else "5 a class"
        try:
            box = model.estimate_prior(draw(rng.choice(K, n, p=prior), rng)[0]).box
        except ml.InfeasibleError as refusal:
            yield f"{BOX}, {name}", np.nan, np.nan
            yield "a prior shift is accepted", "cannot tell" in str(refusal), np.nan
        else:
            yield f"{BOX}, {name}", box.contains(prior), np.mean(box.upper - box.lower)
            yield "a prior shift is accepted", True, np.nan


def of_capped(world, setting, sample, seed, rng):
    """The first class is capped, and with more than two classes the second as well."""
    X, shares = WORLDS[world].population(N_FOR_CAPS, rng)
    terms = {"estimator": SCORERS.get(setting), "random_state": seed}
    models = {"several caps": ml.NPMulticlassClassifier(alpha={0: ALPHA, 1: SECOND_CAP}, **terms)}
    if len(shares) == 2:
        models = {"threshold": ml.NPThresholdClassifier(alpha=ALPHA, **terms)}
        if setting == "default":
            models["drawn vote"] = ml.NPVoteClassifier(
                alpha=ALPHA, randomized=True, random_state=seed
            )
    for name, model in models.items():
        cap = f"{name}: the cap", True, np.nan
        with suppress(ml.InfeasibleError):
            said = model.fit(sample, None).predict(X, random_state=0)
            rates = 1 - (shares * (said == np.arange(len(shares))[:, None])).sum(axis=1)
            is_kept = rates[0] <= ALPHA and (len(shares) == 2 or rates[1] <= SECOND_CAP)
            cap = cap[0], is_kept, ALPHA - rates[0]
            ranges = np.array(re.findall(r"\((\S+) to (\S+),", model.summary()), float)
            true = 1 - rates[1:] if len(shares) == 2 else rates[2:]
            for (low, high), value in zip(ranges, true, strict=False):
                yield f"{name}: the interval", low <= value <= high, high - low
        yield cap


def one_training_set(world, setting, seed):
    warnings.simplefilter("ignore")  # such as that a rule for noise has no power
    rng = np.random.default_rng([seed, *f"{world}{setting}".encode()])  # no two cases share luck
    sample = read_sample(*WORLDS[world].training_set(rng))
    rows = [*of_minimax(world, setting, sample, seed, rng)]
    rows += [] if setting == "20 clusters" else of_capped(world, setting, sample, seed, rng)
    table = pd.DataFrame(rows, columns=["level", "holds", "width"]).astype({"holds": float})
    return table.assign(world=world, setting=setting)


def main(worlds, seeds):
    cases = [
        (w, s, seed) for w in worlds for s in ("default", *SCORERS, "20 clusters") for seed in seeds
    ]
    table = pd.concat(Parallel(-1)(delayed(one_training_set)(*case) for case in cases))
    boxes = table[table["level"].str.startswith(BOX)]
    for rows, by in [(table, "level"), (boxes, "setting"), (boxes, "world")]:
        figures = rows.groupby(by).agg(
            tries=("holds", "size"), given=("width", "count"), holds=("holds", "mean"),
            width=("width", "mean"),
        )  # fmt: skip
        if by == "level":
            by_world = rows.groupby([by, "world"])["holds"].mean().unstack()
            figures["least in a world"], figures["which"] = (
                by_world.min(axis=1),
                by_world.idxmin(axis=1),
            )
        print(figures.to_string(float_format="{:.3f}".format), end="\n\n")
    missed = 1 - figures["holds"]
    worst = (missed * figures["given"] / figures["tries"]).max()
    report("batches that get a box that misses, in the worst world", worst, at_most=0.07)
    worst = missed[figures["given"] > figures["tries"] / 2].max()
    report("boxes that miss, in the worst world where most batches get one", worst, at_most=0.07)
    misses = 1 - table.groupby("level")["holds"].mean()
    report("prior shifts refused", misses.pop("a prior shift is accepted"), at_most=0.01)
    report("the level that fails most often, over all worlds", misses.max(), at_most=0.05)


def arguments():
    """The worlds and the seeds that the command line asks for."""
    first, n_runs, words = (*sys.argv[1:], *["0", "8", ""][len(sys.argv) - 1 :])
    return [world for world in WORLDS if words in world], range(
        int(first), int(first) + int(n_runs)
    )


if __name__ == "__main__":
    main(*arguments())
