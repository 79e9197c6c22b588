"""Every sentence of a run's page against the database, at the run's ratio and at another."""

import shlex

import polars as pl
import pytest

from blackgram import Database
from blackgram.data.demo import addresses
from support.browser import find, texts, visit
from support.cli import blackgram
from support.corpora import SMALL_BUCKETS, generated
from support.databases import copied, frames
from support.readability import assert_readable, sheets

# Every author's sampled sentences at a step of the slider, or as the page opens.
READ_ALL = """
const slider = document.getElementById("ratio"), read = [];
if (arguments[0] !== null) {
  slider.value = arguments[0];
  slider.dispatchEvent(new Event("input"));
}
for (const button of document.querySelectorAll("#authors button")) {
  button.click();
  for (const article of document.querySelectorAll("#documents article")) {
    article.querySelectorAll(".text > span").forEach((span, position) => read.push([
      article.querySelector("bdi").textContent, position, span.classList[0],
      span.dataset.reason.replace(/[\\u2068\\u2069]/g, ""),
      Array.from(span.querySelectorAll("u"), (u) => u.textContent),
    ]));
  }
}
return read;
"""
STORED = """
select doc_id, position, 'removed' as verdict, ngram, reason, override from removed_sentences
union all by name
select doc_id, position, if(masked, 'masked', 'kept') as verdict, ngram, override, spans
from kept_sentences left join masked_sentences using (doc_id, position)
"""
LINK = "https://example.org/" + "unbroken" * 12
KEPT = [
    {"action": "keep", "ngram": "United States", "match": "overlap"},
    {"action": "keep", "ngram": "I", "match": "overlap"},
    {"action": "keep", "ngram": "Iraq"},
    {"action": "remove", "ngram": "Congress"},
]


def assert_shows_the_latest_run(db, read):
    stored = frames(db, STORED)[0].rows_by_key(["doc_id", "position"], named=True, unique=True)
    for doc_id, position, verdict, why, struck in read:
        row = stored[doc_id, position]
        if row["override"]:
            cause = f" by override {row['override']}"
        elif row["ngram"]:
            cause = f" for “{row['ngram']}” (level"
        else:
            cause = f" as {row['reason']}." if row["reason"] else ""
        assert verdict == row["verdict"] and why.startswith(verdict.title() + cause), row
        if verdict == "masked" or not cause:
            assert struck == (row["spans"] or []), row
    doc_id = next(row[0] for row in read if row[2] == "removed" and row[4])
    sentences = db.audit_document(doc_id).sentences["position", "text", "spans"]
    for position, text, spans in sentences.rows():
        marked = "".join(c for at, c in enumerate(text) if any(a <= at < b for a, b in spans))
        (underlined,) = ["".join(row[4]) for row in read if row[:2] == [doc_id, position]]
        assert underlined.replace(" ", "") == marked.replace(" ", "")


def assert_the_command_makes_what_the_slider_shows(browser, db, step, overrides):
    read = browser.execute_script(READ_ALL, step)
    pl.DataFrame(overrides).write_csv(file := db.path.with_name("overrides.csv"))
    words = shlex.split(find(browser, "#command code")[0].text)
    assert blackgram(*(file if word == "FILE" else word for word in words[1:])).code == 0
    assert frames(db, "select ratio from filter_runs where latest")[0].item() == step / 100
    assert_shows_the_latest_run(db, read)


@pytest.mark.parametrize("scope", ["corpus", "bucket", "author"])
def test_the_papers_rule(browser, in_buckets, tmp_path, scope):
    db, corpus = copied(in_buckets, tmp_path), generated(n_authors=4, n_words=80)
    word, other = corpus["text"][0].split()[1].strip(".!?"), corpus["text"][9].split()[0]
    overrides = [
        {"action": "keep", "ngram": word, "match": "overlap"},
        {"action": "remove", "ngram": f"{other} {word}"},
        {"action": "keep", "ngram": "yours"},
        *({"action": "keep", "doc_id": doc_id, "position": 0} for doc_id in corpus["doc_id"][::2]),
        *(
            {"action": "remove", "doc_id": doc_id, "position": 1}
            for doc_id in corpus["doc_id"][::9]
        ),
    ]
    cut = "span" if scope == "author" else "sentence"
    db.filter(ratio=0.225, scope=scope, cut=cut, overrides=overrides, **SMALL_BUCKETS)
    visit(browser, db.audit_html(tmp_path / "audit.html"))
    assert_shows_the_latest_run(db, browser.execute_script(READ_ALL, None))
    assert_the_command_makes_what_the_slider_shows(browser, db, 55, overrides)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Passages of the demo's addresses, with a copy, a shared footer, and a link that signs."""
    paragraphs = pl.col("text").str.head(24_000).str.extract_all(r"(?s).{900,}?\. ")
    passages = (
        addresses()
        .filter(pl.col("year").is_in([1995, 1996, 2003, 2004, 2011, 2012]))
        .select("author", text=paragraphs)
        .explode("text")
        .with_columns(doc_id=pl.format(LINK + "/{}", pl.int_range(pl.len())))
    )
    signed = pl.when(author="Barack Obama").then(pl.lit(f"Read it all at {LINK} today. "))
    footer = pl.when(pl.int_range(pl.len()) % 2 == 0).then(pl.lit("\n\nPrinted by the clerk."))
    corpus = passages.with_columns(text=pl.concat_str(signed, "text", footer, ignore_nulls=True))
    copy = corpus.filter(~pl.col("text").str.contains(r"\bI\b|Congress|United|Iraq"))[:1]
    db = Database(tmp_path_factory.mktemp("demo") / "db.duckdb", threads=1)
    db.run(pl.concat([corpus, copy.with_columns(doc_id=pl.lit(f"{LINK}/copy"))]), overrides=KEPT)
    return db


@pytest.fixture(scope="module")
def page(demo):
    return demo.audit_html(demo.path.with_suffix(".html"))


def test_the_cleaner_on_the_demos_text(browser, demo, page):
    visit(browser, page)
    assert not find(browser, "#command")[0].is_displayed()
    own = demo.audit_author(texts(browser, "#name")[0], run="run-1")
    assert texts(browser, "#summary")[0].startswith(
        f"Of {own.n_sentences} sentences in {own.n_documents} documents, this run removed "
        f"{own.n_removed} ({own.removed_ratio:.0%}) and masked words in {own.n_masked}. It found"
    )
    read = browser.execute_script(READ_ALL, None)
    kinds = {"Masked for", "Masked by", "Removed as", "Kept by", "Kept at"}
    assert len(read) > 150 and {" ".join(row[3].split()[:2]) for row in read} >= kinds
    assert_shows_the_latest_run(demo, read)
    assert_the_command_makes_what_the_slider_shows(browser, demo, 20, KEPT)


def test_a_kept_word_spares_the_phrase_that_holds_it(demo):
    """The clue `I challenge` would mask only its second word."""
    clues, cut = frames(
        demo,
        "from clues_of('run-1') where phrase = 'i challenge'",
        "select ngram from removed_sentences_of('run-1') "
        "union select ngram from masked_sentences_of('run-1')",
    )
    assert clues.height and "i challenge" not in cut["ngram"]


def test_masks_are_not_removals_and_an_empty_document_has_its_reason(browser, demo, page):
    tally = "select author, ngram, count(*) from {}_sentences_of('run-1') group by all"
    removed, masked = (
        {(author, ngram): count for author, ngram, count in frame.rows()}
        for frame in frames(demo, tally.format("removed"), tally.format("masked"))
    )
    assert_readable(browser, page)
    cells = [one.strip() for one in texts(browser, "#cutting :is(td, th[scope])")]
    rows = [cells[at : at + 4] for at in range(0, 40, 4)]
    for ngram, author, *counts in rows:
        assert counts == [str(one.get((author, ngram), 0)) for one in (removed, masked)]
    own = demo.audit_author(author, top=1000, run="run-1").ngrams.filter(ngram=ngram)
    asked = demo.audit_ngram(ngram, run="run-1").authors.filter(author=author)
    for found in own, asked:
        assert list(map(str, found["n_removed", "n_masked"].row(0))) == counts
    emptied = [one.strip() for one in texts(browser, "#emptied td")]
    assert (emptied[0], emptied[-1]) == (f"{LINK}/copy", "near-copy")


def test_on_paper_a_table_keeps_its_headings_and_the_sample_starts_a_sheet(browser, page):
    visit(browser, page)
    assert len(find(browser, "thead")) == len(find(browser, "table")) > 2  # which is repeated
    (first,) = [one for one in sheets(browser) if "Thedocumentsareasample" in one]
    assert first.startswith("Thefiguresandplots") and "sentencesbelow" in first
