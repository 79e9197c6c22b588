"""The reports of attribute, verify, explore and zeta, in headless Chromium."""

import polars as pl
import pytest

from blackgram import Database
from support.browser import find, overflow, texts, visit
from support.models import styled_corpus

NAMES = {"author-0": "שרה לוי (1)", "author-1": "\u202e" + "Unbroken" * 12}
CORPUS = styled_corpus(3, 6).with_columns(
    pl.col("author").replace(NAMES), pl.col("doc_id") + "_long" * 15
)
KNOWN, UNKNOWN = CORPUS[1:], CORPUS[:1].drop("author")
REPORTS = {
    "attribute": lambda db, html: db.attribute(None, KNOWN, UNKNOWN, html=html),
    "verify": lambda db, html: db.verify(
        known=KNOWN[:5], unknown=UNKNOWN, calibrate_on=styled_corpus(6, 6, prefix="o"), html=html
    ),
    "explore": lambda db, html: db.explore(CORPUS[::3], html=html),
    "zeta": lambda db, html: db.zeta(
        CORPUS, primary=NAMES["author-1"], segment_words=20, html=html
    ),
}
# As a share of the screen.
WIDEST = """
const all = document.querySelectorAll(arguments[0]);
return Math.max(...Array.from(all, (one) => one.offsetWidth)) / screen.width;
"""


@pytest.mark.parametrize("command", REPORTS)
def test_a_report_is_one_file_that_fits_a_phone(browser, tmp_path, command):
    REPORTS[command](Database(tmp_path / "db.duckdb", threads=1), tmp_path / "report.html")
    assert [one.name for one in tmp_path.iterdir()] == ["report.html"]
    visit(browser, tmp_path / "report.html", phone=True, dark=True)
    assert overflow(browser) == 0 and not find(browser, "script")
    assert {image.get_property("naturalWidth") > 0 for image in find(browser, "img")} == {True}
    assert 0.8 < browser.execute_script(WIDEST, "img") < 1
    assert 0 < browser.execute_script(WIDEST, "table:not(.reasons) td:first-child") < 0.55
    assert "\u202e" not in texts(browser, "body")[0]
