"""Each use of a phrase in its context, and how often each author uses it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from ...errors import BlackgramError
from ...etl.store.names import check_unicode
from ...etl.text.normal_forms import APOSTROPHES, composed, decomposed
from ...etl.text.word_counts import N_WORDS
from ...etl.text.words import SPACED_WORD
from ...notices import Noticed
from .author_names import check_authors

CONTEXT_CHARS = 40
LONGEST_PHRASE = 500
_ALIKE = (APOSTROPHES, '"“”„')


@dataclass(frozen=True)
class Concordance(Noticed):
    rows: pl.DataFrame  # doc_id, author, start_char, left, match, right
    counts: pl.DataFrame  # author, n_uses, per_1000_words, n_texts_using, n_texts, n_words


def concordance(
    documents: pl.DataFrame | Iterable[pl.DataFrame],
    phrase: str,
    limit: int | None = None,
    authors: Sequence[str] = (),
) -> Concordance:
    """Over a frame of doc_id, author and text, or over the batches of one.

    Under a `limit` the authors take turns, so that each is shown. The counts are of every use.
    """
    pattern = _pattern(phrase)
    lines: list[pl.DataFrame] = []
    tallied, present = [], set()
    for batch in [documents] if isinstance(documents, pl.DataFrame) else documents:
        texts = batch.select("doc_id", pl.col("author").cast(pl.String).replace("", None), "text")
        present |= set(texts["author"].drop_nulls().unique())
        texts = texts.filter(pl.col("author").is_in(list(authors))) if authors else texts
        # Plain-text editions write _emphasis_, and a regex takes the underscore for a letter.
        texts = texts.with_columns(searched=pl.col("text").str.replace_all("_", " ", literal=True))
        texts = texts.with_columns(found=pl.col("searched").str.extract_all(pattern))
        tallied.append(texts.select("author", n_uses=pl.col("found").list.len(), n_words=N_WORDS))
        lines.append(_in_context(_in_turns(_places(texts, pattern), limit)))
        if limit is not None:
            lines = [_in_turns(pl.concat(lines), limit)]
    check_authors(authors, sorted(present))
    return Concordance(_in_turns(pl.concat(lines), limit), _counts(pl.concat(tallied)))


def _pattern(phrase: str) -> str:
    check_unicode("The phrase", phrase)
    if not phrase.replace("_", " ").strip() or len(phrase) > LONGEST_PHRASE:
        raise BlackgramError(
            f"The phrase is blank, or over {LONGEST_PHRASE} characters.\nGive a word or a few."
        )
    # The texts stay as they are, so that start_char is true of them.
    forms = {form(phrase.replace("_", " ")) for form in (composed, decomposed)}
    return "(?i)" + "|".join(map(_spelled, sorted(forms)))


def _spelled(phrase: str) -> str:
    """Words stand whole, with any white space between them. Beside a mark it may be missing."""
    straight = phrase.replace("ʼ", "'")  # Unicode takes this apostrophe for a letter
    parts = pl.Series([straight]).str.extract_all(rf"{SPACED_WORD}|\S").explode()
    is_word = parts.str.contains(SPACED_WORD).to_list()
    pattern = r"\b" * is_word[0]
    for at, part in enumerate(parts):
        if at:
            pattern += r"\s+" if is_word[at - 1] and is_word[at] else r"\s*"
        pattern += next((f"[{one}]" for one in _ALIKE if part in one), re.escape(part))
    return pattern + r"\b" * is_word[-1]


def _places(texts: pl.DataFrame, pattern: str) -> pl.DataFrame:
    """A use starts after all the earlier ones, and the gaps before them."""
    lengths = pl.element().str.len_chars().cast(pl.Int64)
    gaps = pl.col("searched").str.split(pattern, literal=False).list.eval(lengths)
    return (
        texts.filter(pl.col("found").list.len() > 0)
        .select(
            "doc_id",
            "author",
            "text",
            gap=gaps.list.head(pl.col("found").list.len()),
            length=pl.col("found").list.eval(lengths),
        )
        .with_row_index("row")
        .explode("gap", "length")
        .with_columns(
            start_char=(pl.col("gap") + pl.col("length")).cum_sum().over("row") - pl.col("length")
        )
    )


def _in_turns(lines: pl.DataFrame, limit: int | None) -> pl.DataFrame:
    order = "author", "doc_id", "start_char"
    if limit is not None:
        turn = pl.int_range(pl.len()).over("author")
        lines = lines.sort(order, nulls_last=True).sort(turn, maintain_order=True).head(limit)
    return lines.sort(order, nulls_last=True)


def _in_context(places: pl.DataFrame) -> pl.DataFrame:
    start, length, near = pl.col("start_char"), pl.col("length"), pl.col("near").str
    before = start.clip(upper_bound=CONTEXT_CHARS)
    # Finding a character in a long text is slow, so each line does it once.
    return (
        places.with_columns(
            near=pl.col("text").str.slice(start - before, before + length + CONTEXT_CHARS)
        )
        .select(
            "doc_id",
            "author",
            "start_char",
            left=near.head(before),
            match=near.slice(before, length),
            right=near.slice(before + length),
        )
        .with_columns(pl.col("left", "match", "right").str.replace_all(r"\s+", " "))
    )


def _counts(texts: pl.DataFrame) -> pl.DataFrame:
    n_uses, n_words = pl.col("n_uses").cast(pl.Int64), pl.col("n_words")
    return (
        texts.group_by("author")
        .agg(
            n_uses.sum(),
            per_1000_words=1000 * n_uses.sum() / n_words.sum().replace(0, None),
            n_texts_using=(n_uses > 0).sum().cast(pl.Int64),
            n_texts=pl.len().cast(pl.Int64),
            n_words=n_words.sum(),
        )
        .sort("per_1000_words", "author", descending=[True, False], nulls_last=True)
    )
