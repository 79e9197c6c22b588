"""Each author's worst phrases, as a reader would write them: whole, and each with an example."""

import polars as pl

from ..text.normal_forms import in_form
from ..text.phrases import spelled
from .attack import Attack
from .panel_words import PanelWords

MOST_WORDS_ADDED = 20  # at either end
AGREEMENT = 0.8  # of a phrase's documents go on with the same word, if it is part of a longer one
CONTEXT = 50  # characters on either side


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
    pattern = phrase.str.escape_regex().str.replace_all(" ", r"(?-i:[^\p{L}\p{N}])*", literal=True)
    return (
        listed.join(repeats, on="key", how="anti", maintain_order="left")
        .with_columns(rank=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("author_id"))
        .filter(pl.col("rank") <= top)
        .join(texts.select("doc", "author", "doc_id", "text"), on="doc", maintain_order="left")
        .select(
            "author",
            "rank",
            "phrase",
            coverage=n_held / size,
            other_coverage=(pl.col("n") - n_held) / (texts.height - size),
            doc_id="doc_id",
            example=_around(in_form(pl.col("text"), "NFC").str.replace_all(r"\s+", " "), pattern),
        )
    )


def _around(text: pl.Expr, pattern: pl.Expr) -> pl.Expr:
    """The phrase as written, amid some whole words."""
    written = text.str.extract("(?i)(?:^|[^a-z0-9])(" + pattern + ")(?:$|[^a-z0-9])")
    parts = text.str.splitn(written, 2).struct
    before = parts[0].str.tail(CONTEXT).str.replace(rf"^\S*\s(.{{{CONTEXT // 2},}})$", "$1")
    after = parts[1].str.head(CONTEXT).str.replace(rf"^(.{{{CONTEXT // 2},}})\s\S*$", "$1")
    return (before + written + after).str.strip_chars()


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
