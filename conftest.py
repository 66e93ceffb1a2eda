import os

# Progress bars print timings, which nbval could not compare. The tests' tables are small, so more
# than one thread for each would only slow tests that run side by side.
os.environ.update(TQDM_DISABLE="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
