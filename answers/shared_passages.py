"""Passages that texts share word for word, such as a licence, which would pass for a style."""

import polars as pl

from ..etl.text.normal_forms import UNSPACED
from ..notices import Notice, Notices
from ..settings.months import MONTHS
from ..settings.training import Typography
from ..wording import counted, some
from .documents import in_one_typography

RUN = 8  # words in a row, which two texts seldom share by chance
SHORTEST_ENDING = 4  # words that will do at the very start or end
SHORTEST_LINE = 12  # characters of a line, or of a passage at an end
SHORTEST_PASSAGE = 30  # characters, so that eight Chinese ones are not enough
FEWEST_REPEATS = 3  # texts of one writer, which must also be half of theirs
NEARLY_ALL = 0.9
NAMED, NAMED_CHARS = 3, 60
_WORD = rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+(?:['’]\w+)?"
_NUMBERS = rf"\d+|\b(?:{'|'.join(MONTHS)})\b|\b[a-z]+day\b"
_PIECE = rf"\W*(?:{_WORD})[^\w\s]*(?:\s*$)?"


def set_aside(texts: pl.DataFrame, settings: Typography, notices: Notices) -> pl.Series:
    """The texts in one typography and without those passages, which a notice names.

    Each row has a `text`, the `case` within which it is compared, a boolean `is_unknown`, and a
    `writer` or null. A passage goes if both sides of a case have it, or if a writer's texts keep
    repeating it. A text that is all such passages is a copy, and is compared as it is.
    """
    texts = texts.with_row_index("doc").with_columns(n_by_writer=pl.len().over("writer"))
    texts, lines = _without_shared_lines(texts)
    texts = in_one_typography(texts, settings)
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
    notices += _named(lines, changed)
    return rows.select(text=left.fill_null(pl.col("text"))).to_series()


def _is_shared(key: str) -> pl.Expr:
    on_both_sides = pl.col("is_unknown").n_unique().over("case", key) > 1
    n_texts = pl.col("doc").n_unique().over("writer", key)
    is_habitual = pl.col("writer").is_not_null() & (n_texts >= FEWEST_REPEATS)
    return on_both_sides | (is_habitual & (2 * n_texts >= pl.col("n_by_writer")))


def _without_shared_lines(texts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A site's short lines, such as a date line or ADVERTISEMENT, whatever their numbers."""
    piece = pl.col("piece").str.strip_chars()
    lines = (
        texts.with_columns(piece=pl.col("text").str.extract_all(r"[^\n]*\n|[^\n]+"))
        .drop("text")
        .explode("piece")
        .with_columns(core=piece.str.to_lowercase().str.replace_all(_NUMBERS, "0").hash())
    )
    # A wrapped paragraph's line starts in lower case, or ends in a stop.
    is_label = piece.str.len_chars().is_between(SHORTEST_LINE, NAMED_CHARS) & ~piece.str.contains(
        r"^\W*\p{Ll}|\p{STerm}\W*$"
    )
    marked = lines.with_columns(is_shared=is_label & _is_shared("core"))
    is_in_part = pl.col("is_shared").mean().over("doc").is_between(0, 1, "none")
    changed = marked.filter(is_in_part)
    kept = changed.group_by("doc").agg(text=pl.col("piece").filter(~pl.col("is_shared")).str.join())
    return texts.update(kept, "doc"), changed.filter("is_shared").select("doc", piece, "core")


def _words(texts: pl.DataFrame) -> pl.DataFrame:
    """A piece is a word with the marks about it, so that the pieces make up the text."""
    word = pl.col("piece").str.replace_all(r"\W", "").str.to_lowercase()
    pieces = texts.select("doc", piece=pl.col("text").str.extract_all(_PIECE)).explode("piece")
    return pieces.drop_nulls().with_columns(word=word.hash()).with_row_index("place")


def _runs(words: pl.DataFrame) -> pl.DataFrame:
    """The hash of every run that counts, with its first word's place and its length."""
    doc, found = pl.col("doc"), []
    is_first = doc.ne_missing(doc.shift())
    runs = words.select("place", "doc", "word", run=pl.col("word"))
    for length in range(2, RUN + 1):
        longer = pl.col("run").hash() ^ pl.col("word").shift(1 - length)
        runs = runs.with_columns(run=longer)
        fits, is_last = doc == doc.shift(1 - length), doc.ne_missing(doc.shift(-length))
        if length == RUN:
            found.append(runs.filter(fits).with_columns(length=length))
        elif length >= SHORTEST_ENDING:
            found.append(runs.filter(fits, is_first | is_last).with_columns(length=length))
    return pl.concat(found).drop("word").filter(pl.col("run").is_duplicated())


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


def _named(lines: pl.DataFrame, marked: pl.DataFrame) -> list[Notice]:
    runs = (
        marked.filter("is_shared")
        .group_by("stretch", "doc", maintain_order=True)
        .agg(
            pl.col("piece").str.join().str.strip_chars().str.replace_all(r"\s+", " "),
            pl.max("core"),
        )
    )
    passages = (
        pl.concat([lines, runs.select(lines.columns)], how="vertical_relaxed")
        .group_by("core")
        .agg(pl.col("piece").mode().min(), n_texts=pl.col("doc").n_unique())
        .drop("core")
        .sort(
            pl.col("n_texts") * pl.col("piece").str.len_chars(), "piece", descending=[True, False]
        )
    )
    if passages.is_empty():
        return []
    named = [
        f"“{text[:NAMED_CHARS]}{'...' * (len(text) > NAMED_CHARS)}” ({counted(n_texts, 'text')})"
        for text, n_texts in passages.head(NAMED).iter_rows()
    ]
    more = f", and {passages.height - NAMED:,} more" if passages.height > NAMED else ""
    return [
        Notice(
            "shared-passages",
            f"Passages that texts share word for word were set aside: {', '.join(named)}{more}.",
            count=passages.height,
        )
    ]


def telltale_marks(known: pl.DataFrame, unknown: pl.DataFrame) -> list[Notice]:
    """A warning of what nearly all the unknown texts share with one author alone."""
    token = pl.col("text").str.extract_all(r"\w+|[^\w\s]").list.unique().alias("token")

    def spread(texts: pl.DataFrame, *by: str) -> pl.DataFrame:
        size = pl.len().over(by) if by else pl.len()
        tokens = texts.select(*by, token, size=size).explode("token")
        return tokens.group_by(*by, "token").agg(share=pl.len() / pl.first("size"))

    if unknown.height < FEWEST_REPEATS:
        return []
    usual = spread(unknown).filter(pl.col("share") >= NEARLY_ALL).select("token")
    shares = spread(known, "author").join(usual, "token", "semi")
    is_alone = pl.col("share").sum().over("token") - pl.col("share") < 1 - NEARLY_ALL
    found = shares.filter(pl.col("share") >= NEARLY_ALL, is_alone).sort("author", "token")
    return [
        Notice(
            "telltale-marks",
            f"Nearly all the unknown texts have {some([f'“{one}”' for one in tokens])}, and of "
            f"the known ones only {author}'s do.",
            "If that comes from a website or a converter, it decides the answers: remove it.",
            count=len(tokens),
        )
        for author, tokens in found.group_by("author", maintain_order=True).agg("token").iter_rows()
    ]
