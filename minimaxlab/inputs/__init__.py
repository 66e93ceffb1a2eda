"""The one door through which tables, labels and per-class settings reach every estimator."""
