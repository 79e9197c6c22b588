"""Finding one's way in a run's page: search, links, the keyboard, and other scripts."""

from urllib.parse import urlencode

import polars as pl
import pytest
from selenium.webdriver import ActionChains, Keys

from blackgram import Database
from support.browser import find, overflow, texts, visit, wait_for
from support.corpora import generated
from support.senators import OVERRIDES, releases

SARAH, FAMILY = "שרה (1)", "👩🏽\u200d🚀"
HABITS = {
    "Ames": "We don’t fly the B-52.",
    "Boyd": f"I cannot \u202eleave {FAMILY} now.",
    "Cruz": "Café in the U.S. today.",
}
# Clicks on every chip, and gives its author, its n-gram and the text that it then marks.
CLICK_ALL = """
const read = [], all = (selector) => Array.from(document.querySelectorAll(selector));
history.pushState = () => {};  // a browser allows only so many
for (const button of all("#authors button")) {
  button.click();
  for (let at = 0; document.querySelector(".more")?.click(), all(".chip")[at]; at++) {
    const chip = all(".chip")[at];
    chip.click();
    const marks = all(":focus mark").map((one) => one.textContent);
    read.push([button.firstChild.textContent, chip.firstChild.textContent, marks.join("")]);
  }
}
return read;
"""
IS_CHOSEN_NAME_SEEN = """
const name = document.querySelector("#authors [aria-current] bdi"), range = new Range();
range.selectNodeContents(name);
const [own, list] = [range, name.closest("#authors")].map((one) => one.getBoundingClientRect());
return own.top >= list.top && own.bottom <= list.bottom && own.right <= list.right;
"""
IS_BELOW_THE_BAR = """
const bar = document.getElementById("controls").getBoundingClientRect();
return scrollY > 0 && document.activeElement.getBoundingClientRect().top >= bar.bottom;
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    """Only Dunn's documents are too many for the sample, and one that it lacks names Quux."""
    corpus = releases(12).filter((pl.col("author") == "Dunn") | (pl.col("year") < 2008))
    habit = pl.col("author").replace_strict(HABITS, default="")
    rare = (
        pl.when(doc_id="Dunn-0-11").then(pl.lit("Quux quux quux quux quux quux.")).otherwise(habit)
    )
    corpus = corpus.with_columns(
        pl.col("author").replace("Dunn", SARAH), text=pl.col("text") + "\n" + rare
    )
    db = Database(tmp_path_factory.mktemp("explorer") / "db.duckdb", threads=1)
    db.run(corpus, ratio=0.4, overrides=OVERRIDES)
    return db


@pytest.fixture(scope="module")
def page(db):
    return db.audit_html(db.path.with_suffix(".html"))


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    return browser.switch_to.active_element


def state(browser):
    values = [find(browser, one)[0].get_property("value") for one in ("#search", "#ratio")]
    return [*texts(browser, "#name, #ratio-shown"), *values, "".join(texts(browser, "mark"))]


def test_every_black_ngram_has_a_chip_that_goes_to_its_words(browser, db, page):
    def letters(text):
        return text.lower().replace(" ", "").replace("’", "'").replace("\u202e", "\ufffd")

    visit(browser, page)
    read = browser.execute_script(CLICK_ALL)
    black = db.sql("select author, ngram from black_ngrams")
    assert black["author"].value_counts()["count"].max() > 20
    assert sorted((author, letters(ngram)) for author, ngram, _ in read) == sorted(
        (author, letters(ngram)) for author, ngram in black.rows()
    )
    assert all(letters(ngram) in letters(marked) for _, ngram, marked in read)
    assert all(FAMILY in marked for *_, marked in read if set(marked) & set(FAMILY))


def test_search_takes_words_as_people_write_them(browser, page):
    visit(browser, page)
    box = find(browser, "#search")[0]
    for typed, author, marked in [
        ("don't", "Ames", "don’t"),
        ("b-52", "Ames", "B-52"),
        ("cannot", "Boyd", "cannot"),
        ("CAFE", "Cruz", "Café"),
        ("the U.S. to", "Cruz", "the U.S. today"),
        ("Senator from Maine", "Cruz", "Maine"),
        ("שרה", SARAH, ""),
        ("quux", SARAH, "Quux"),
    ]:
        box.send_keys(Keys.CONTROL, "a", Keys.NULL, typed, Keys.ENTER)
        assert texts(browser, "#authors bdi") == [author], typed
        assert state(browser) == [author, "0.4", typed, "40", marked]
    assert texts(browser, "#example h3") == ["Dunn-0-11sentence 8, from outside the sample"]
    box.send_keys("x", Keys.ENTER)
    assert texts(browser, "#found")[0].startswith("Nothing on this page")


def test_search_reaches_the_words_and_ids_of_the_documents(browser, db, page):
    visit(browser, page)
    box = find(browser, "#search")[0]
    kept = db.sql("select text from kept_sentences where doc_id = 'Cruz-0-1' and position > 1")
    words = " ".join(kept["text"][0].split()[:4])
    for typed, marked in [(words.upper(), words), ("cruz-0-3", "Cruz-0-3")]:
        box.send_keys(Keys.CONTROL, "a", Keys.NULL, typed, Keys.ENTER)
        assert state(browser) == ["Cruz", "0.4", typed, "40", marked]
    box.send_keys(Keys.CONTROL, "a", Keys.NULL, "farm", Keys.ENTER)
    assert len(texts(browser, "#authors bdi")) == 4 and "farm" in state(browser)[-1].lower()


def test_a_link_and_back_bring_back_the_view(browser, page):
    visit(browser, page, "#author=nobody&ratio=7&ngram=%")
    assert state(browser)[1:] == ["0.4", "", "40", ""]
    find(browser, "#search")[0].send_keys("b-52", Keys.ENTER)
    find(browser, "#ratio")[0].send_keys(Keys.RIGHT)
    view, address = state(browser), browser.current_url.partition("#")[2]
    assert view == ["Ames", "0.41", "b-52", "41", "B-52"]
    find(browser, ".chip:not([aria-current])")[0].click()
    find(browser, "#reset")[0].click()
    browser.back()
    assert state(browser) == view
    visit(browser, page, f"#{address}")
    assert state(browser) == view
    browser.get("about:blank")
    browser.back()
    wait_for(browser, "document.querySelector('mark')")
    assert state(browser) == view


def test_each_list_is_one_tab_stop_and_the_tooltip_leaves(browser, page):
    visit(browser, page)
    tip = find(browser, "#tip")[0]
    find(browser, "#search")[0].click()
    press(browser, Keys.TAB, Keys.DOWN, Keys.ENTER)
    assert texts(browser, "#name") == texts(browser, "#authors bdi")[1:2]
    assert press(browser, Keys.TAB, Keys.RIGHT) == find(browser, ".chip")[1]
    assert tip.text.startswith("Level")
    assert press(browser, Keys.TAB) == find(browser, "#ratio")[0] and not tip.is_displayed()
    assert press(browser, Keys.TAB, Keys.TAB, Keys.END) == find(browser, ".text > span")[-1]
    for _ in range(4):
        press(browser, Keys.UP * 9)
        assert browser.execute_script(IS_BELOW_THE_BAR) and tip.is_displayed()
    press(browser, Keys.ESCAPE)
    assert not tip.is_displayed()


def test_on_a_phone_in_the_dark(browser, page):
    visit(browser, page, "#author=Boyd", phone=True, dark=True)
    find(browser, "summary")[0].click()
    assert overflow(browser) == 0
    assert find(browser, "body")[0].value_of_css_property("color") == "rgba(228, 231, 235, 1)"
    authors = [one.strip() for one in texts(browser, "#overrides td:nth-child(4)")]
    assert authors == ["every author", "every author", "Ames", "Ames"]
    assert "cannot \ufffdleave" in texts(browser, "#documents")[0]


def test_long_names_are_listed_whole_and_the_chosen_one_is_in_view(browser, tmp_path):
    office = pl.format("The press office of the senator for district {}, as it is filed", "author")
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(
        generated(n_authors=30, n_documents=(2, 2)).with_columns(author=office), selector="tfidf"
    )
    visit(browser, page := db.audit_html(tmp_path / "audit.html"))
    visit(browser, page, "#" + urlencode({"author": texts(browser, "#authors bdi")[25]}))
    for _ in range(5):
        browser.execute_async_script("requestAnimationFrame(arguments[0])")
    assert browser.execute_script(IS_CHOSEN_NAME_SEEN)
