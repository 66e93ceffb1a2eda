"""Neyman-Pearson classification under a strict constraint (Rigollet and Tong)."""

import lazy_loader

__getattr__ = lazy_loader.attach(__name__, ["bounds", "order_statistics"])[0]  # for `ml.bounds`
