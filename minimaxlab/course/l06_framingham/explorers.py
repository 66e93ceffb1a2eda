"""Explorers of cross-validated results on a real two-class table, by default Framingham."""

import numpy as np

from minimaxlab.course.kit.controls import ladder, slider
from minimaxlab.course.kit.explorer import Explorer
from minimaxlab.course.kit.style import (
    BOX,
    GREY,
    INK,
    PALE,
    RULE_COLORS,
    area,
    dot,
    legend,
    new_figure,
    styled,
)
from minimaxlab.course.kit.words import as_set, class_name, require_classes
from minimaxlab.datasets import load_framingham
from minimaxlab.evaluation import experiments
from minimaxlab.evaluation.experiments import BetaSweep, Comparison


@styled
def beta_dial(sweep: BetaSweep | None = None) -> Explorer:
    """Widen the box, and watch the rule trade one class's risk for the other's.

    For your own two-class table, pass `ml.experiments.sweep_beta(X, y, n_profiles)`.
    """
    if sweep is None:
        X, y = load_framingham(return_X_y=True)
        sweep = experiments.sweep_beta(X, y, 120, random_state=0)
    require_classes(len(sweep.classes), 2)
    shares = np.linspace(0, 1, 201)
    values = np.mean([p.bayes_risk(np.c_[1 - shares, shares]) for p in sweep.problems], axis=0)
    betas = sweep.betas.tolist()
    first, second = map(class_name, sweep.classes)
    top = 1.12 * sweep.problems[0].loss.max()

    figure, (envelope, bars) = new_figure(2, width_ratios=[3, 2])
    envelope.plot(shares, values, color=INK)
    envelope.set(xlim=(0, 1), ylim=(0, 1.7 * values.max()))
    envelope.set(xlabel=f"share of {second}", ylabel="risk on the training rows")
    bars.set(xlim=(-0.6, 1.6), ylim=(0, top), ylabel="risk within the class")
    bars.set_xticks([0, 1], [first, second])
    legend(
        figure,
        {
            "V": {"color": INK},
            "box": area(BOX, 0.15),
            "π*": dot(BOX),
            "its rule": {"color": BOX},
            "training": area(PALE, 1),
            "held out": area(BOX, 1),
        },
    )

    def draw(beta: float) -> str:
        run, i = (sweep, betas.index(beta)) if beta in betas else (sweep.at([beta]), 0)
        low, high = run.boxes[i].corners()[[-1, 0], 1]
        share, value = run.priors[:, i, 1].mean(), run.risk[:, i].mean()
        training, held_out = run.training_risks[:, i].mean(0), np.nanmean(run.test_risks[:, i], 0)
        envelope.axvspan(low, high, color=BOX, alpha=0.15)
        envelope.plot([0, 1], training, color=BOX)
        envelope.plot(share, value, **dot(BOX))
        for offset, risks, color in [(-0.2, training, PALE), (0.2, held_out, BOX)]:
            bars.bar(np.arange(2) + offset, risks, 0.38, color=color)
        return (
            f"β = {beta:g}: the share of {second} lies in [{low:.2f}, {high:.2f}]. "
            f"Nature picks {share:.2f}, where V = {value:.2f}.\n"
            f"Risk of {first}: {training[0]:.2f} in training, {held_out[0]:.2f} held out. "
            f"Of {second}: {training[1]:.2f} and {held_out[1]:.2f}."
        )

    return Explorer(
        figure,
        draw,
        {
            "beta": ladder(
                "size of the box, β", betas[len(betas) // 2], sorted(betas), limits=(0.0, 1)
            )
        },
        alt="The curve V with the box and its rule's risk line; bars of that rule's class risks.",
    )


@styled
def new_clinic(comparison: Comparison | None = None) -> Explorer:
    """Take fitted classifiers to a place with other class proportions, and see which does best.

    For your own two-class table, pass `ml.experiments.compare_classifiers(X, y)`.
    """
    if comparison is None:
        X, y = load_framingham(return_X_y=True)
        comparison = experiments.compare_classifiers(X, y, 120, n_folds=5, random_state=0)
    require_classes(len(comparison.classes), 2)
    names, label = ["Logistic, raw", "Bayes", "Box", "Minimax"], class_name(comparison.classes[1])
    class_risks = comparison.table().loc[names].iloc[:, 1:].to_numpy()
    colors = [RULE_COLORS.get(name, GREY) for name in names]
    styles = {
        name: {"color": color, "linestyle": dashes}
        for name, color, dashes in zip(names, colors, [":", "-", "-.", "--"], strict=True)
    }
    low, high = comparison.box.corners()[[-1, 0], 1]
    top = 1.05 * class_risks.max() or 1

    figure, (lines, bars) = new_figure(2, width_ratios=[3, 2], sharey=True)
    lines.axvspan(low, high, color=BOX, alpha=0.12, linewidth=0)
    for risks, style in zip(class_risks, styles.values(), strict=True):
        lines.plot([0, 1], risks, **style)
    lines.set(xlim=(0, 1), ylim=(0, top), ylabel="held-out risk")
    lines.set_xlabel(f"share of {label} at test time")
    bars.set_xlim(-0.6, 3.6)
    bars.set_xticks(range(4), ["Logistic", *names[1:]])
    legend(figure, styles | {"the box": area(BOX, 0.12)})

    def draw(share: float) -> str:
        risks = class_risks @ [1 - share, share]
        lines.axvline(share, color=INK, linewidth=1.2)
        bars.bar(range(4), risks, 0.7, color=colors)
        listed = "; ".join(f"{name} {risk:.2f}" for name, risk in zip(names, risks, strict=True))
        return (
            f"Risks when the share is {as_set(share)}: {listed}.\nLowest: {names[risks.argmin()]}."
        )

    start = comparison.optima.loc["Bayes"].iloc[:, -1].mean()
    return Explorer(
        figure,
        draw,
        {"share": slider(f"share of {label}", round(start, 2), 0, 1)},
        drag={lines: lambda x, _: {"share": round(x, 2)}},
        alt="Four classifiers' held-out risks as lines against the test prior, and as bars.",
    )
