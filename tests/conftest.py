import gc
import os

# The tests run in parallel, and OpenMP's threads spin when they must share a core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["HF_HUB_OFFLINE"] = "1"
# The libraries' modules are a million objects that never become garbage.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish():
    gc.freeze()
