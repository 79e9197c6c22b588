"""Each author's worst phrases, as a reader would write them: whole, and each with an example."""

import polars as pl

from ..text.normal_forms import in_form
from ..text.phrases import spelled
from ..text.words import WORD_OR_MASK
from .attack import Attack
from .panel_words import PanelWords

MOST_WORDS_ADDED = 20  # at either end
AGREEMENT = 0.8  # of a phrase's documents go on with the same word, if it is part of a longer one
CONTEXT = 50  # characters on either side
_EDGE = "\x1f"


def worst_phrases(attack: Attack, words: PanelWords, texts: pl.DataFrame, top: int) -> pl.DataFrame:
    uses = attack.places.join(attack.ranked, on="key")
    sizes = texts.group_by("author_id").len("size")
    own = uses.filter(pl.col("author_id") == pl.col("guess")).sort("guess", "rank", "doc")
    start, end = pl.col("start"), pl.col("end")
    own = own.with_columns(start=pl.col("at").cast(pl.Int64), end=pl.col("at") + pl.col("n") - 1)
    for edge, step in (("start", -1), ("end", 1)):
        own = _grown(own, words, edge, step)
    first = own.unique("key", keep="first", maintain_order=True)
    counts = uses.group_by("key").agg(
        n_held=(pl.col("author_id") == pl.col("guess")).sum(), n=pl.len()
    )
    n_held, size, phrase = pl.col("n_held"), pl.col("size"), pl.col("phrase")
    listed = (
        first.with_columns(
            phrase=spelled(
                words.vocabulary["word"],
                words.codes,
                first["start"],
                first.select(end - start + 1).to_series(),
            )
        )
        .drop("n")
        .join(counts, on="key", maintain_order="left")
        .join(sizes, on="author_id", maintain_order="left")
    )
    better = listed.select(
        "author_id",
        better=" " + phrase + " ",
        better_rank="rank",
        better_at=pl.int_ranges(start, end + 1),
    )
    padded = " " + phrase + " "
    is_inside = pl.col("better").str.contains(padded, literal=True)
    is_inside |= padded.str.contains(pl.col("better"), literal=True)
    is_inside |= pl.col("better_at").list.contains(start) | pl.col("better_at").list.contains(end)
    repeats = listed.join(better, on="author_id").filter(
        pl.col("better_rank") < pl.col("rank"), is_inside
    )
    worst = (
        listed.join(repeats, on="key", how="anti", maintain_order="left")
        .with_columns(rank=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("author_id"))
        .filter(pl.col("rank") <= top)
        .join(texts.select("doc", "author", "doc_id"), on="doc", maintain_order="left")
    )
    return worst.select(
        "author",
        "rank",
        "phrase",
        coverage=n_held / size,
        other_coverage=(pl.col("n") - n_held) / (texts.height - size),
        doc_id="doc_id",
        example=_examples(worst, words, texts),
    )


def _examples(uses: pl.DataFrame, words: PanelWords, texts: pl.DataFrame) -> pl.Series:
    """Each use as it is written, amid some whole words."""
    plain = in_form(pl.col("text"), "NFC").str.replace_all(rf"[\s{_EDGE}]+", " ")
    parts = plain.str.replace_all(WORD_OR_MASK, f"{_EDGE}$0{_EDGE}").str.split(_EDGE)
    split = texts.join(uses, on="doc", how="semi").select("doc", parts=parts)
    # Every second part is a word.
    before_doc = pl.Series(words.docs.searchsorted(uses["doc"].to_numpy()))
    found = uses.select("doc", (pl.col("start", "end") - before_doc) * 2 + 1)
    start, end = pl.col("start"), pl.col("end") + 1
    before, written, after = (
        pl.col("parts").list.slice(first, beyond - first).list.join("")
        for first, beyond in (
            ((start - CONTEXT).clip(0), start),
            (start, end),
            (end, end + CONTEXT),
        )
    )
    before = before.str.tail(CONTEXT).str.replace(rf"^\S*\s(.{{{CONTEXT // 2},}})$", "$1")
    after = after.str.head(CONTEXT).str.replace(rf"^(.{{{CONTEXT // 2},}})\s\S*$", "$1")
    found = found.join(split, on="doc", maintain_order="left")
    return found.select((before + written + after).str.strip_chars()).to_series()


def _grown(uses: pl.DataFrame, words: PanelWords, edge: str, step: int) -> pl.DataFrame:
    """Moves an edge of each phrase's uses outward, for as long as they agree on the next word."""
    uses = uses.with_columns(n_uses=pl.len().over("key"))
    done = []
    for _ in range(MOST_WORDS_ADDED):
        at = uses[edge].to_numpy()
        further = (at + step).clip(0, max(0, len(words.docs) - 1))
        is_there = pl.Series((words.docs[further] == uses["doc"].to_numpy()) & (further != at))
        marked = uses.with_columns(next=pl.when(is_there).then(pl.Series(words.codes[further])))
        agrees = pl.col("next").count().over("key", "next") >= AGREEMENT * pl.col("n_uses")
        marked = marked.with_columns(agrees=agrees)
        done.append(marked.filter(~pl.col("agrees").any().over("key")).select(uses.columns))
        uses = marked.filter("agrees").select(uses.columns).with_columns(pl.col(edge) + step)
        if uses.is_empty():
            break
    return pl.concat([*done, uses]).sort("guess", "rank", "doc")
