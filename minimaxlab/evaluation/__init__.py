"""How well classifiers do on held-out rows: metrics, comparisons and the paper's experiments."""

import lazy_loader

__getattr__ = lazy_loader.attach(__name__, ["experiments"])[0]  # for `ml.experiments`
