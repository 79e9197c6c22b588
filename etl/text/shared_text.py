"""Lines and runs of words that texts share, such as a licence, which would pass for a style.

The rows have doc, text, case, is_unknown, writer and n_by_writer. Only one case's texts are
compared, or one writer's.
"""

import polars as pl

from ...settings.months import MONTHS
from .normal_forms import UNSPACED
from .phrases import phrase_keys
from .words import CONTRACTED_WORD, LETTER

RUN = 8  # words in a row, which two texts seldom share by chance
SHORTEST_ENDING = 4  # words that will do at the very start or end
SHORTEST_LINE = 12  # characters of a line, or of a passage at an end
LONGEST_LINE = 60
SHORTEST_PASSAGE = 30  # characters, so that eight Chinese ones are not enough
FEWEST_REPEATS = 3  # texts of one writer, which must also be half of theirs
_NUMBERS = rf"\d+|\b(?:{'|'.join(MONTHS)})\b|\b[a-z]+day\b"
_PIECE = rf"[^{LETTER}]*(?:[{UNSPACED}]|{CONTRACTED_WORD})[^{LETTER}\s]*(?:\s*$)?"


def _is_shared(key: str) -> pl.Expr:
    on_both_sides = pl.col("is_unknown").n_unique().over("case", key) > 1
    n_texts = pl.col("doc").n_unique().over("writer", key)
    is_habitual = pl.col("writer").is_not_null() & (n_texts >= FEWEST_REPEATS)
    return on_both_sides | (is_habitual & (2 * n_texts >= pl.col("n_by_writer")))


def without_shared_lines(texts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A site's short lines, such as a date line or ADVERTISEMENT, whatever their numbers."""
    piece = pl.col("piece").str.strip_chars()
    lines = (
        texts.with_columns(piece=pl.col("text").str.extract_all(r"[^\n]*\n|[^\n]+"))
        .drop("text")
        .explode("piece")
        .with_columns(core=piece.str.to_lowercase().str.replace_all(_NUMBERS, "0").hash())
    )
    # A wrapped paragraph's line starts in lower case, or ends in a stop.
    is_label = piece.str.len_chars().is_between(SHORTEST_LINE, LONGEST_LINE) & ~piece.str.contains(
        r"^\W*\p{Ll}|\p{STerm}\W*$"
    )
    marked = lines.with_columns(is_shared=is_label & _is_shared("core"))
    is_in_part = pl.col("is_shared").mean().over("doc").is_between(0, 1, "none")
    changed = marked.filter(is_in_part)
    kept = changed.group_by("doc").agg(text=pl.col("piece").filter(~pl.col("is_shared")).str.join())
    return texts.update(kept, "doc"), changed.filter("is_shared").select("doc", piece, "core")


def without_shared_runs(texts: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    """The texts, and what went from them. One that is all shared is a copy, and stays whole."""
    words = _words(texts)
    runs = _runs(words).join(texts.drop("text"), "doc")
    marked = _marked(words, runs)
    copies = marked.group_by("doc").agg(
        pl.col("is_shared").any(), left=(~pl.col("is_shared")).sum()
    )
    copies = copies.filter("is_shared", pl.col("left") < SHORTEST_ENDING).select("doc")
    marked = marked.join(copies, "doc", "anti", maintain_order="left")
    changed = marked.filter(pl.col("is_shared").any().over("doc"))
    kept = changed.group_by("doc").agg(kept=pl.col("piece").filter(~pl.col("is_shared")).str.join())
    rows = texts.join(kept, "doc", "left", maintain_order="left")
    left = pl.col("kept").str.strip_chars().replace("", None)
    return rows.select(text=left.fill_null(pl.col("text"))).to_series(), _passages(changed)


def _words(texts: pl.DataFrame) -> pl.DataFrame:
    """A piece is a word with the marks about it, so that the pieces make up the text."""
    word = pl.col("piece").str.replace_all(f"[^{LETTER}]", "").str.to_lowercase()
    pieces = texts.select("doc", piece=pl.col("text").str.extract_all(_PIECE)).explode("piece")
    return pieces.drop_nulls().with_columns(key=word.hash()).with_row_index("place")


def _runs(words: pl.DataFrame) -> pl.DataFrame:
    """The hash of every run that counts, with its first word's place and its length."""
    doc, found = pl.col("doc"), []
    for length, key, fits in phrase_keys(words["key"].to_numpy(), words["doc"].to_numpy(), RUN):
        is_at_an_end = doc.ne_missing(doc.shift()) | doc.ne_missing(doc.shift(-length))
        if length >= SHORTEST_ENDING:
            runs = words.select("place", "doc", run=pl.Series(key), length=length)
            found.append(runs.filter(pl.Series(fits), is_at_an_end | (length == RUN)))
    return pl.concat(found).filter(pl.col("run").is_duplicated())


def _marked(words: pl.DataFrame, runs: pl.DataFrame) -> pl.DataFrame:
    """The words, with whether each is in a shared passage, and its stretch's number.

    A passage may run on by chance in a few texts, so it is known by its most widespread `core`.
    """
    shared = runs.filter(_is_shared("run"))
    spread = pl.struct(n_texts=pl.col("doc").n_unique().over("run"), run="run")
    places = shared.select(
        place=pl.int_ranges("place", pl.col("place") + pl.col("length"), dtype=pl.UInt32),
        core=spread.rank("dense"),
    )
    cores = places.explode("place").group_by("place").max()
    stretches = (
        words.join(shared.select("doc"), "doc", "semi", maintain_order="left")
        .join(cores, "place", "left", maintain_order="left")
        .with_columns(is_shared=pl.col("core").is_not_null())
        .with_columns(stretch=pl.struct("doc", "is_shared").rle_id())
    )
    size = pl.col("piece").str.len_chars().sum().over("stretch")
    is_at_an_end = (pl.col("stretch") == pl.col("stretch").min().over("doc")) | (
        pl.col("stretch") == pl.col("stretch").max().over("doc")
    )
    return stretches.with_columns(
        pl.col("is_shared")
        & (size >= pl.when(is_at_an_end).then(SHORTEST_LINE).otherwise(SHORTEST_PASSAGE))
    )


def _passages(marked: pl.DataFrame) -> pl.DataFrame:
    return (
        marked.filter("is_shared")
        .group_by("stretch", "doc", maintain_order=True)
        .agg(
            pl.col("piece").str.join().str.strip_chars().str.replace_all(r"\s+", " "),
            pl.max("core"),
        )
        .drop("stretch")
    )
