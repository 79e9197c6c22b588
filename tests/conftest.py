import os

# The tests run in parallel, and OpenMP's threads spin when they must share a core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
