"""Adapting on real tables that have a date or a site, where the classes are free to change.

The default classifier is fitted to two thirds of the first period or site. The other third is
a control, in which nothing has changed. Every other period or site is a batch.
"""

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import minimaxlab as ml
from benchmarks.tables import from_r


def by_column(name, label, column, drop=()):
    X, y = from_r(name, label, drop)
    return X.drop(columns=column), y, X[column]


def email():
    X, y, time = by_column("openintro::email", "spam", "time")
    kept = time < "2012-04"  # April has four rows
    return X[kept], y[kept], time[kept].str[:7]


def arrests():
    X, y, year = by_column("carData::Arrests", "released", "year")
    return X, y, year.clip(lower=1998)  # the first two years are one period


def crashes():
    dates_and_leaks = ["yearVeh", "caseid", "weight", "injSeverity"]
    return by_column("DAAG::nassCDS", "dead", "yearacc", dates_and_leaks)


def rain():
    X, city = from_r("mosaicData::Weather", "city", ["date", "year", "month", "day", "precip"])
    return X.drop(columns="events"), X.events.str.contains("Rain", na=False), city


TABLES = {  # each gives the rows, their labels, and their dates or sites
    "spam, by month": email,
    "release after arrest, by year": arrests,
    "death in a crash, by year": crashes,
    "part-time work, by region": lambda: by_column("AER::CPS1988", "parttime", "region"),
    "rain, by city": rain,
}


def try_batch(model, X, y):
    """The share of the second class, its estimates, and each rule's share of errors.

    "EM" adapts with no test, and "old Bayes" keeps the training prior.
    """
    is_second = np.asarray(y == model.classes_[1])
    likelihoods = model.predict_proba(X) / model.prior_
    plain = ml.em_prior(likelihoods.T, np.ones(len(X)))
    found = {
        "rows": len(X),
        "share": is_second.mean(),
        "minimax": np.mean(model.predict(X) != y),
        "old Bayes": np.mean((likelihoods * model.training_prior_).argmax(axis=1) != is_second),
        "EM share": plain[1],
        "EM": np.mean((likelihoods * plain).argmax(axis=1) != is_second),
    }
    try:
        estimate = model.estimate_prior(X)
    except ml.InfeasibleError as refusal:
        named = [column for column in X if repr(column) in str(refusal)]
        return found | {"refused": ", ".join(named) or str(refusal)[:60]}
    low, high = estimate.box.lower[1], estimate.box.upper[1]
    found |= {"estimate": estimate.prior[1], "low": low, "high": high}
    adapted = np.mean(model.adapt(X).predict(X) != y)
    return found | {"holds": low <= found["share"] <= high, "adapted": adapted}


def try_table(X, y, place):
    first, *others = sorted(place.unique())
    ours, control = train_test_split(y.index[place == first], test_size=1 / 3, random_state=0)
    model = ml.MinimaxClassifier(random_state=0).fit(X.loc[ours], y.loc[ours])
    batches = {"control": control} | {other: y.index[place == other] for other in others}
    found = {name: try_batch(model, X.loc[rows], y.loc[rows]) for name, rows in batches.items()}
    return pd.DataFrame.from_dict(found, orient="index")


def main():
    results = {}
    for name, load in TABLES.items():
        results[name] = try_table(*load())
        print(f"\n{name}\n{results[name].to_string(float_format='%.3f', na_rep='')}", flush=True)
    batches = pd.concat(results).drop(index="control", level=1)
    for is_refused, part in batches.groupby(batches.refused.notna()):
        miss = (part["EM share"] - part.share).abs()
        print(f"\n{'Refused' if is_refused else 'Passed'}: {len(part)} of {len(batches)} batches")
        print(f"  plain EM's miss of the share: median {miss.median():.3f}, most {miss.max():.3f}")
        print(
            f"  it is over 0.05 on {(miss > 0.05).sum()}, and under 0.02 on {(miss < 0.02).sum()}"
        )
        if not is_refused:
            print(f"  the box holds the share on {sum(part.holds)}")
        for rule in ["EM"] if is_refused else ["EM", "adapted"]:
            for rival in ("minimax", "old Bayes"):
                worse = (part[rule] > part[rival] + 0.01).sum()
                print(f"  {rule} errs over 0.01 more than {rival} on {worse}")


if __name__ == "__main__":
    main()
