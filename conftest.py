import os

# The tests' tables are small, so more threads would only slow the tests that run side by side.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
