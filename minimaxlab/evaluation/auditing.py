"""What test rows prove of a fitted classifier, ours or anyone's."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from minimaxlab import checks, plots
from minimaxlab.checks import Array, Indices, quoted
from minimaxlab.classifiers.summary import FEW_ROWS, against_a_coin, of_a_handful, shares_in
from minimaxlab.evaluation.metrics import confidence, worst_case
from minimaxlab.evaluation.shipped import own_terms, read_test_rows
from minimaxlab.inputs.labels import read_box, read_loss
from minimaxlab.inputs.tables import as_frame
from minimaxlab.minimax.box import Box
from minimaxlab.minimax.cautious import blind_coin
from minimaxlab.minimax.confidence import binomial_limits, measured, risk_bound
from minimaxlab.minimax.problem import count_table
from minimaxlab.records import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_SHOWN = 40  # rows of the table, in the words and in the figure
AS_TEXT: dict = {"float_format": "{:.3g}".format, "na_rep": "-"}


class Audit(Record):
    """A classifier's errors on test rows. It prints as a table, with sentences under it.

    Each pair of limits, `low` and `high`, holds its true rate on at least 1 - delta of test sets.
    """

    table: pd.DataFrame  #: rows, errors, rate, low and high, by class or by class and subgroup
    by_class: pd.DataFrame  #: the same with no subgroups, and with a capped classifier's "cap"
    confusion: pd.DataFrame  #: counts, with a row for each true class and a column for each label
    flagged: pd.DataFrame  #: the share of all rows that get each label, at the test rows' shares
    precision: pd.DataFrame  #: the share of those that deserve it, likewise
    risk: float  #: the measured worst-case risk over `box`, as from `worst_case_risk`
    standard_error: float  #: of `risk`
    bound: float  #: above the true one on 1 - delta of test sets, as from `worst_case_bound`
    subgroup_bounds: pd.Series | None  #: that bound in each subgroup; the largest holds for all
    loss: Array
    box: Box
    delta: float
    own: tuple[str, ...]  #: which of "loss" and "box" are the model's own

    def __repr__(self) -> str:
        return "\n".join([self._shown.to_string(**AS_TEXT), *sentences(self)])

    def _repr_html_(self) -> str:
        return plots.as_html(self._shown.to_html(border=0, **AS_TEXT), sentences(self))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each error rate with its limits and counts, under the bound. Gives the axes."""
        shown, level = self._shown, confidence(self.delta)
        ax, classes = plots.named_rows(ax, shown.index, 0.2), shown.index.get_level_values(0)
        places, size = np.arange(len(shown)), ax.get_yticklabels()[0].get_fontsize()
        plots.intervals(ax, places, shown["rate"], shown["low"], shown["high"], marker="o")
        beside: dict = {"transform": ax.get_yaxis_transform(), "va": "center", "size": size}
        for place, (errors, rows) in enumerate(shown[["errors", "rows"]].to_numpy()):
            ax.text(1.02, place, f"{errors:,} of {rows:,}" if rows else "no rows", **beside)
        for last in np.flatnonzero(classes[1:] != classes[:-1]):
            ax.axhline(last + 0.5, color="0.88", linewidth=0.8)
        under = f"error rate, with exact {level} limits"
        if "cap" in self.by_class:
            caps = self.by_class["cap"].reindex(classes).to_numpy()
            ax.vlines(caps, places - 0.5, places + 0.5, **plots.CAP_LINE)
            under += " (dotted: the class's cap)"
        if len(shown) < len(self.table):
            under += f"\nthe {len(shown)} highest rates of {len(self.table):,}"
        ax.set(xlim=(0, min(ax.get_xlim()[1], 1)), xlabel=under)
        loss = "0-1 loss" if _is_zero_one(self.loss) else "stated loss"
        shares = "any class shares" if self.box.is_simplex else "stated class shares"
        title = f"Worst-case risk {self.risk:.3g} ({loss}, {shares})\n"
        title += f"{level} upper bound {self.bound:.3g}"
        if self.subgroup_bounds is not None:
            title += f", or {self.subgroup_bounds.max():.3g} for the worst subgroup"
        ax.set_title(title, size="medium")
        return ax

    @property
    def _shown(self) -> pd.DataFrame:
        """As much of the table as fits a page: the highest rates, in the table's order."""
        highest = np.argsort(-self.table["rate"].to_numpy(), kind="stable")[:MOST_SHOWN]
        return self.table.iloc[np.sort(highest)]


def audit(
    model: Any,
    X: Any,
    y: Any,
    *,
    loss: Any = None,
    box: Any = None,
    delta: float = 0.05,
    sensitive_features: Any = None,
) -> Audit:
    """Measure a fitted classifier on test rows, with exact limits. The model is left as it was.

    Parameters
    ----------
    model : anything fitted that has `predict`, such as a pipeline or a grid search
    X, y : independent rows that played no part in making or choosing the model
        If they come in groups, such as a patient's visits, take one row from each.
    loss, box : as in `MinimaxClassifier`
        By default those that a Bayes or minimax classifier was fitted with, where Bayes's box is
        its one prior. For any other model, the 0-1 loss and all priors.
    delta : the chance, over test sets, that a pair of limits or the bound is wrong
    sensitive_features : a column or a table, optional
        Each combination of its values is a subgroup, and a gap is the value "(missing)".

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[0], [1]], ["well", "ill"])
    >>> X, y = [[0]] * 10 + [[1]] * 60 + [[0]] * 180, ["ill"] * 50 + ["well"] * 200
    >>> result = audit(model, X, y)
    >>> result.table.loc["ill"].round(2).to_dict()
    {'rows': 50.0, 'errors': 10.0, 'rate': 0.2, 'low': 0.1, 'high': 0.34}
    >>> round(result.bound, 3)
    0.316
    """
    delta = checks.fraction(delta, "delta")
    _require_one_order(X, y=y, sensitive_features=sensitive_features)
    classes, true, said = read_test_rows(model, X, y, loss)
    own_loss, own_box, caps = own_terms(model)
    is_own = {"loss": loss is None and own_loss is not None, "box": box is None and own_box}
    loss = read_loss(own_loss if loss is None else loss, classes)
    box = read_box(own_box if box is None else box, classes)

    K, names = len(classes), pd.Index(classes, name="true class")
    counts, labels = count_table(true, said, K, K), names.rename("called")
    sizes, right, called = counts.sum(axis=1), counts.diagonal(), counts.sum(axis=0)
    table = by_class = _rates(sizes, sizes - right, "errors", names, delta)
    if caps:
        by_class["cap"] = [caps.get(label, np.nan) for label in classes.tolist()]
    bounds = None
    if sensitive_features is not None:
        members, subgroups = _subgroups(sensitive_features, len(true))
        parts = count_table(true, members * K + said, K, len(subgroups) * K).reshape(K, -1, K)
        rows, hits = parts.sum(axis=2).ravel(), np.einsum("kgk->kg", parts).ravel()
        cells = [(label, *subgroup) for label in classes.tolist() for subgroup in subgroups]
        index = pd.MultiIndex.from_tuples(cells, names=[names.name, *subgroups.names])
        table = _rates(rows, rows - hits, "errors", index, delta)
        each = [risk_bound(part, loss, box, delta) for part in parts.swapaxes(0, 1)]
        bounds = pd.Series(each, index[: len(each)].droplevel(0), name="bound")

    risk, error, bound = worst_case(counts, loss, box, delta)
    return Audit(
        table=table,
        by_class=by_class,
        confusion=pd.DataFrame(counts, names, labels),
        flagged=_rates(np.full(K, len(true)), called, "flagged", labels, delta),
        precision=_rates(called, right, "right", labels, delta),
        risk=risk,
        standard_error=error,
        bound=bound,
        subgroup_bounds=bounds,
        loss=loss,
        box=box,
        delta=delta,
        own=tuple(name for name in is_own if is_own[name]),
    )


def _require_one_order(X: Any, **columns: Any) -> None:
    """Rows are matched by place, so X's index in another order is surely a slip."""
    for name, column in columns.items():
        if isinstance(X, pd.DataFrame | pd.Series) and isinstance(column, pd.DataFrame | pd.Series):
            ours, its = X.index, column.index
            if not its.equals(ours) and len(its) == len(ours) and set(its) == set(ours):
                raise ValueError(
                    f"{name} has the index of X in another order. Give {name}.loc[X.index], or "
                    f"{name}.to_numpy() if its rows do match those of X by place."
                )


def _rates(rows: Array, counts: Array, name: str, index: pd.Index, delta: float) -> pd.DataFrame:
    low, high = binomial_limits(counts, rows, delta / 2)
    rate = counts / np.where(rows > 0, rows, np.nan)
    return pd.DataFrame({"rows": rows, name: counts, "rate": rate, "low": low, "high": high}, index)


def _subgroups(features: Any, n_rows: int) -> tuple[Indices, pd.MultiIndex]:
    """Each row's subgroup number, and the combinations of values that occur, in order."""
    if np.isscalar(features):
        raise ValueError(f"Give sensitive_features as the column itself, such as X[{features!r}].")
    is_foreign = hasattr(features, "columns") and not isinstance(features, pd.DataFrame)
    frame = pd.DataFrame(as_frame(features) if is_foreign else features)
    if len(frame) != n_rows or frame.empty:
        raise ValueError(
            f"sensitive_features has shape {frame.shape}: give a value for each of the {n_rows} "
            "rows, in one column or several."
        )
    codes = [
        pd.factorize(column, sort=True)[0] % n_rows for _, column in frame.items()
    ]  # gaps last
    grouped = pd.Series(range(n_rows)).groupby(codes)
    if grouped.ngroups > max(n_rows / 2, 10):
        raise ValueError(
            f"sensitive_features makes {grouped.ngroups:,} subgroups of {n_rows:,} rows. Cut a "
            "measurement into a few ranges first, for example with pd.cut."
        )
    members = grouped.ngroup().to_numpy()
    values = frame.iloc[np.unique(members, return_index=True)[1]].astype(object)
    values = values.where(values.notna(), "(missing)")
    names = ["subgroup"] if list(frame) == [0] else list(frame)
    return members, pd.MultiIndex.from_frame(values, names=names)


def sentences(result: Audit) -> Iterator[str]:
    """What the figures mean, and where they are weak."""
    level, sizes, rows = confidence(result.delta), result.by_class["rows"], result.table["rows"]
    if len(rows) > MOST_SHOWN:
        yield f"These are the {MOST_SHOWN} highest rates of the {len(rows):,} in the table."
    yield (
        f"From {sizes.sum():,} test rows, which must be independent and new to the model. Each "
        f"range, low to high, holds its true rate on at least {level} of test sets."
    )
    yield from _of_caps(result)
    yield from _of_worst_case(result)
    yield _of_blind_coin(result)
    measures = measured(result.confusion.to_numpy(), result.loss)
    yield from of_a_handful(measures, result.box, sizes.index.to_numpy())
    if absent := sizes.index[sizes == 0].tolist():
        yield (
            f"No row is of class {quoted(absent)}: the measured risk leaves it out, and the bound "
            "counts it at its largest loss."
        )
    if few := rows.index[(rows < FEW_ROWS) & ~rows.index.isin(absent, level=0)].tolist():
        names = quoted(map(plots.short_name, few) if rows.index.nlevels > 1 else few, 4)
        yield f"With under {FEW_ROWS} rows, the rate is barely known for {names}."
    k = int(sizes.where(sizes > 0).argmin())  # the rarest class is the one that a model flags
    flagged, precision = result.flagged.iloc[k], result.precision.iloc[k]
    right = f", with a precision of {_ranged(precision)}" if precision["rows"] else ""
    yield (
        f"It flags a share of {_ranged(flagged)} as {sizes.index.tolist()[k]!r}{right}. The share "
        "flagged and the precision hold only at the test rows' class shares."
    )


def _of_caps(result: Audit) -> Iterator[str]:
    whole = "" if result.subgroup_bounds is None else " as a whole"
    for label, row in result.by_class.iterrows():
        if (cap := row.get("cap", np.nan)) > 0 and row["rows"]:
            verdict = "show that it is kept" if row["high"] <= cap else "cannot tell if it is kept"
            verdict = "show that it is broken" if row["low"] > cap else verdict
            rate = f"its rate is {_ranged(row)}"
            yield f"The cap on {label!r}{whole} is {cap:g}, and {rate}: these rows {verdict}."


def _of_worst_case(result: Audit) -> Iterator[str]:
    box, level, classes = result.box, confidence(result.delta), result.by_class.index.to_numpy()
    whose = dict.fromkeys(result.own, "the model's own")
    loss = "the 0-1" if _is_zero_one(result.loss) else whose.get("loss", "the given")
    shares = f"over {whose.get('box', 'the given')} box of class shares"
    shares += f" ({shares_in(box, classes)})" if len(classes) <= 8 else ""
    yield (
        f"Under {loss} loss, and {'at any class shares' if box.is_simplex else shares}, the "
        f"worst-case risk measures {result.risk:.3g} (standard error {result.standard_error:.2g})."
    )
    yield (
        f"With {level} confidence it is at most {result.bound:.3g}. That bound is one-sided, "
        "unlike the ranges."
    )
    if (bounds := result.subgroup_bounds) is not None:
        yield (
            f"With {level} confidence it is at most {bounds.max():.3g} within every subgroup. The "
            f"highest bound is that of {plots.short_name(bounds.index[bounds.argmax()])!r}."
        )


def _of_blind_coin(result: Audit) -> str:
    """A capped rule does not aim at the worst case, so it is held to the mean of its rates."""
    loss, box, what = result.loss, result.box, "worst-case risk"
    if "cap" in result.by_class and _is_zero_one(loss) and box.is_simplex:
        box, what = Box.around(np.ones(len(loss)) / len(loss), 0), "the mean of the classes' rates"
    risk, _, bound = worst_case(result.confusion.to_numpy(), loss, box, result.delta)
    return against_a_coin(what, risk, bound, blind_coin(loss, box).risk)


def _ranged(row: pd.Series) -> str:
    return f"{row['rate']:.3g} ({row['low']:.3g} to {row['high']:.3g})"


def _is_zero_one(loss: Array) -> bool:
    return np.array_equal(loss, 1 - np.eye(len(loss)))
