collect_ignore_glob = ["*.ipynb"]  # they are run by tests, and have no outputs for nbval to compare
