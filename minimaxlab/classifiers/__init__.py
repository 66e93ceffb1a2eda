"""The five classifiers. Each goes from rows to evidence, to a policy, to a coin.

Evidence is what a fitted scorer or discretizer says of a row. A policy is a small record of arrays
that turns evidence into a decision, or into the chances of each. A coin draws among those.
"""
