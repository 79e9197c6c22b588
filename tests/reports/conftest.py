import polars as pl
import pytest

from blackgram import Database
from support import browser as browsers
from support.corpora import SMALL_BUCKETS, generated
from support.senators import HOSTILE, OVERRIDES, releases


@pytest.fixture(scope="session")
def chromium():
    if not browsers.is_installed():
        pytest.skip("needs chromium and chromedriver")
    with browsers.chromium() as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []
    assert chromium.get_log("browser") == []  # errors, and whatever the page's policy blocked


@pytest.fixture(scope="session")
def senate(tmp_path_factory):
    """The run `plain`, and then `overruled`."""
    db = Database(tmp_path_factory.mktemp("senate") / "db.duckdb")
    db.run(releases(), ratio=0.25, name="plain")
    db.filter(ratio=0.25, name="overruled", overrides=OVERRIDES)
    return db


@pytest.fixture(scope="session")
def in_buckets(tmp_path_factory):
    """A corpus that is weighed with SMALL_BUCKETS, so that any cut of it is quick."""
    db = Database(tmp_path_factory.mktemp("buckets") / "db.duckdb")
    assert db.run(generated(n_authors=4, n_words=80), **SMALL_BUCKETS).filter.n_buckets > 2
    return db


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """HOSTILE is an author, a document, a note, and most of that author's removed text."""
    db = Database(tmp_path_factory.mktemp("hostile") / "db.duckdb")
    corpus = releases().with_columns(
        pl.col("author").replace("Ames", HOSTILE),
        pl.col("doc_id").replace("Ames-0-0", HOSTILE),
        pl.col("text").str.replace("said Ames", f"said {HOSTILE}", literal=True),
    )
    db.run(corpus, ratio=0.25, name="plain")
    db.filter(
        name="<b>[red]",
        overrides=[{"action": "remove", "ngram": "Contact:", "note": HOSTILE}],
        selector="tfidf",
    )
    return db
