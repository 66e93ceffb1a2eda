"""Real tables that load offline, and synthetic models whose true errors are known."""

from minimaxlab.datasets.synthetic import GaussianModel
from minimaxlab.datasets.tables import Dataset, load_abalone, load_framingham, load_spambase

__all__ = ["Dataset", "GaussianModel", "load_abalone", "load_framingham", "load_spambase"]
