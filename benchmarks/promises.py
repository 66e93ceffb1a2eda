"""The standing audit: what minimax rules state, beside their true risk, in worlds that we made.

Every world meets every scorer and loss, and the default scorer also meets a box, regret and a table
of clusters. The last class's errors are the dear ones. `levels.py` first audits every stated level.
Give a first seed to see new training sets:

    python -m benchmarks.promises [FIRST_SEED [RUNS [WORDS OF A WORLD'S NAME]]]
"""

import warnings
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import minimaxlab as ml
from benchmarks import levels
from benchmarks.measure import report
from benchmarks.rules import SETTINGS, classifier, loss_for, population
from benchmarks.worlds import WORLDS
from minimaxlab.inputs.sample import read_sample

COSTS = (1, 10, 100, 1000)
NEAR_THE_OPTIMUM = {"Gaussians 4 apart": (100, 1000), "Gaussians 3 apart, one rare": (10, 100)}
N_AGAIN = 48  # one bad training set can decide a mean of few, so the worst cases get more


def one_training_set(world, setting, costs, seed):
    """The stated and the true risks of each class, for each cost, and the box that they are for."""
    warnings.simplefilter("ignore")  # such as that the small network has not converged
    sample = read_sample(*WORLDS[world].training_set(np.random.default_rng([seed, 2])))
    (X, shares), results = population(world), []
    for cost in costs:  # fits of one sample share their scorer
        model = classifier(setting, len(shares), cost, seed).fit(sample, None)
        truth = ml.DiscreteProblem(shares, model.problem_.loss)
        true_risks = truth.conditional_risks(model.decision_proba(X))
        stated = model.regret_ if setting == "regret" else model.risk_ + model.gap_
        results.append((stated, true_risks, model.box_))
    return results


def yardsticks(truth, box, is_regret):
    """The measure of a rule's risks; its optimum; a blind coin's; and that coin's worst risk.

    A coin's regret can be 0, so an excess over it is taken as a share of the coin's risk.
    """
    blind = ml.DiscreteProblem(np.ones((truth.n_classes, 1)), truth.loss)
    coin = ml.solve_minimax(blind, box)
    if not is_regret:
        return box.worst_risk, ml.solve_minimax(truth, box).risk, coin.risk, coin.risk

    def regret(risks):
        return ml.worst_regret(truth, risks, box)

    optimum = ml.solve_minimax_regret(truth, box).regret
    return regret, optimum, regret(coin.conditional_risks), coin.risk


def audit(world, setting, costs, seeds):
    """A row for each cost: means over the training sets."""
    runs, rows = [one_training_set(world, setting, costs, seed) for seed in seeds], []
    shares = population(world)[1]
    for cost, results in zip(costs, zip(*runs, strict=True), strict=True):
        stated, true_risks, boxes = zip(*results, strict=True)
        truth = ml.DiscreteProblem(shares, loss_for(len(shares), cost))
        measure, optimum, blind, blind_risk = yardsticks(truth, boxes[0], setting == "regret")
        true = np.array([measure(risks) for risks in true_risks])
        figures = np.mean(stated), true.mean(), true.std() / len(true) ** 0.5, optimum, blind
        rows.append((world, setting, cost, *figures, 1 + (true.mean() - blind) / blind_risk))
    columns = ["world", "setting", "cost", "stated", "true", "error", "optimum", "blind"]
    return pd.DataFrame(rows, columns=[*columns, "over blind"])


def worst_first(audits):
    table = pd.concat(Parallel(-1)(delayed(audit)(*terms) for terms in audits))
    table = table.sort_values("over blind", ascending=False)
    print(table.to_string(index=False, float_format="{:.3f}".format), end="\n\n")
    return table


if __name__ == "__main__":
    worlds, seeds = levels.arguments()
    levels.main(worlds, seeds)
    cases = [
        (world, setting)
        for world, setting in product(worlds, SETTINGS)
        if setting != "regret" or len(WORLDS[world].sizes) <= 3
    ]
    table = worst_first([(*case, COSTS, seeds) for case in cases])
    over = table[table["over blind"] > 1.05]
    report(f"cases more than 5% over a blind coin, of {len(table)}", len(over))
    if len(over):
        seeds = range(seeds.stop, seeds.stop + N_AGAIN)
        print(f"\nThose again, on {N_AGAIN} new training sets:")
        again = worst_first([(r.world, r.setting, [r.cost], seeds) for r in over.itertuples()])
        report("the worst of those, over a blind coin", again["over blind"].max(), at_most=1.05)
    worst = table.query("setting == 'default'")["over blind"].max()
    report("the default's worst case, over a blind coin", worst, at_most=1.05)
    report("true over stated, median", (table["true"] / table["stated"]).median())
    for row in table.query("setting == 'default'").itertuples():
        if row.cost in NEAR_THE_OPTIMUM.get(row.world, ()):
            title = f"{row.world}, {row.cost}:1: {row.true:.3f} over the optimum"
            report(title, row.true / row.optimum, at_most=1.6)
