"""How a text was saved must not decide who wrote it."""

from functools import cache
from itertools import cycle, product

import polars as pl
import pytest

from blackgram import Database
from blackgram.answers.shared_passages import set_aside
from blackgram.data.demo import addresses
from blackgram.notices import Notices
from support.cli import blackgram
from support.reformatting import LICENCE, REFORMATTINGS

AUTHORS = ["Ronald Reagan", "William J. Clinton", "George W. Bush", "Barack Obama"]
OTHER_MODELS = ["char-ngrams", "bag"]


@pytest.fixture(scope="module")
def texts():
    """Ten known and ten unknown passages by each, from different addresses."""
    recent = addresses().filter(pl.col("author").is_in(AUTHORS))
    passages = (
        recent.with_columns(text=pl.col("text").str.extract_all(r"(?s).{900,}?\. "))
        .explode("text")
        .sample(fraction=1, shuffle=True, seed=0)
        .with_columns(doc_id=pl.int_range(pl.len()).cast(pl.String), is_known=pl.col("year") % 2)
        .group_by("author", "is_known", maintain_order=True)
        .head(10)
    )
    return [passages.filter(is_known=side).select("doc_id", "author", "text") for side in (1, 0)]


def n_right(model, texts, change=str, **settings):
    """One author's known texts are changed, and so are all the unknown ones."""
    known, unknown = texts
    changed, asked = (pl.Series(map(change, one["text"])) for one in texts)
    known = known.with_columns(text=pl.when(author=AUTHORS[0]).then(changed).otherwise("text"))
    asked = unknown.select("doc_id", text=asked)
    found = Database("none.duckdb").attribute(
        model, known, asked, top=1, closed_set=True, **settings
    )
    return found.rows.join(unknown, ["doc_id", "author"]).height


@pytest.fixture(scope="module")
def untouched(texts, model):
    models = {None: None, "char-ngrams": "char-ngrams", "bag": model}
    return cache(lambda kind: (models[kind], n_right(models[kind], texts)))


# The models undo formatting in one way, so those that are not the default take turns.
@pytest.mark.parametrize(
    ("kind", "name"), [*product([None], REFORMATTINGS), *zip(cycle(OTHER_MODELS), REFORMATTINGS)]
)
def test_a_reformatting_moves_at_most_two_answers(untouched, texts, kind, name):
    model, before = untouched(kind)
    assert before >= 20  # of 40, where chance is 10
    assert abs(n_right(model, texts, REFORMATTINGS[name]) - before) <= 2


@pytest.mark.parametrize("chosen", [None, "bag"])
def test_with_typography_kept_it_decides(texts, model, chosen):
    change = REFORMATTINGS["soft hyphens"]
    assert n_right(chosen and model, texts, change, keep_typography=True) <= 14


def test_a_shared_passage_is_named(db, texts):
    known, unknown = (one.with_columns(pl.col("text") + LICENCE) for one in texts)
    warnings = db.attribute(known=known, unknown=unknown).warnings
    assert any(LICENCE[:40] in warning and "(80 texts)" in warning for warning in warnings)


@pytest.mark.parametrize("name", ["hard-wrapped lines", "a licence footer", "Markdown links"])
def test_verify_is_not_moved_either(db, texts, name):
    _, unknown = texts
    pairs = list(zip(unknown["text"][:10], unknown["text"][-10:], strict=True))
    changed = [tuple(map(REFORMATTINGS[name], pair)) for pair in pairs]
    others = addresses().tail(90).select("doc_id", "author", pl.col("text").str.slice(3000, 1000))

    def largest_move(**settings):
        before, after = (
            db.verify(pairs=one, calibrate_on=others, **settings).rows["value"]
            for one in (pairs, changed)
        )
        return (after - before).abs().max()

    assert largest_move() < 0.03
    if name == "Markdown links":
        assert largest_move(keep_typography=True) > 0.1


def test_a_mark_that_no_rule_knows_gets_a_warning(db, texts):
    known, unknown = texts
    marked = pl.col("text").str.replace_all(". ", ". § ", literal=True)
    found = db.attribute(
        known=known.with_columns(pl.when(author=AUTHORS[0]).then(marked).otherwise("text")),
        unknown=unknown.with_columns(marked),
    )
    assert any("“§”" in warning and AUTHORS[0] in warning for warning in found.warnings)
    assert not any("Nearly all" in one for one in db.attribute(None, known, unknown).warnings)


def test_the_commands_need_no_model(db, texts):
    known, unknown = texts
    known.write_parquet("known.parquet")
    unknown.drop("author").write_parquet("unknown.parquet")
    flags = "--known", "known.parquet", "--unknown", "unknown.parquet", "--format", "json"
    assert (
        blackgram("attribute", *flags).rows == blackgram("attribute", "masked-ngrams", *flags).rows
    )
    unknown.select(id="doc_id", pair=pl.concat_list("text", known["text"])).write_ndjson("p.jsonl")
    assert "Wrote 40 answers" in blackgram("verify", "p.jsonl", "--out", "a.jsonl").stdout
    assert "PAIRS" in blackgram("verify", "--out", "a.jsonl").stderr


def aside(*rows):
    frame = pl.DataFrame(
        list(rows), {"text": pl.String, "is_unknown": bool, "writer": pl.String}, orient="row"
    )
    return set_aside(frame.with_columns(case=0), {"keep_typography": False}, Notices()).to_list()


def test_only_what_both_sides_hold_goes():
    quote = "Four score and seven years ago our fathers brought forth"
    assert aside(
        (f"He once said: {quote}. So it was then.", False, "a"),
        (f"We all know {quote.upper()}, and like it well.", True, None),
        ("Nothing but four score and seven years of it here.", False, "b"),
    ) == [
        "He once said: So it was then.",
        "We all know and like it well.",
        "Nothing but four score and seven years of it here.",
    ]


def test_a_footer_of_one_writer_goes_and_a_copy_stays():
    own = ["Rain fell all day long.", "We took the old road.", "The house was very cold."]
    assert aside(*((f"{text} {LICENCE}", False, "a") for text in own), ("Hm.", True, None)) == [
        *own,
        "Hm.",
    ]
    assert aside((LICENCE, False, "a"), (LICENCE, True, None)) == [LICENCE, LICENCE]


def test_a_common_opening_stays():
    texts = ["I don't know why it rained all day.", "I don't know if we took the road."]
    assert aside((texts[0], False, "a"), (texts[1], True, None)) == texts


def test_a_known_text_that_is_quoted_whole_goes_from_the_unknown():
    rest = "Rain fell all day long."
    assert aside((LICENCE, False, "a"), (f"{LICENCE} {rest}", True, None)) == [LICENCE, rest]
