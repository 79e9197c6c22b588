import gc
import os

from blackgram.commands.tuning import tune_for_database

# The tests run in parallel, and OpenMP's threads spin when they must share a core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["HF_HUB_OFFLINE"] = "1"
# The libraries' modules are a million objects that never become garbage.
gc.set_threshold(100_000)
tune_for_database(threads=0)  # which saves the tests a tenth, too


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish():
    gc.freeze()
