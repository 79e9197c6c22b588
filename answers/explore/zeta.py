"""Craig's Zeta: the words that one set of texts keeps using, and another keeps clear of."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ...errors import BlackgramError
from ...etl.readers.columns import listed
from ...etl.text.word_counts import word_batches
from ...notices import Noticed, Notices
from ...settings.exploration import ZetaSettings
from ...wording import counted, some
from ..documents import in_one_typography
from ..provenance import provenance
from .author_names import check_authors
from .concordance import LONGEST_PHRASE, concordance

SETS = ("primary", "secondary")
NEITHER = "neither"
FEWEST_SEGMENTS, FEW_SEGMENTS = 2, 10
MARKER_WORDS = 500  # of each kind, by which a segment is placed
MOST_QUOTED = 100  # words of each kind


@dataclass(frozen=True)
class Contrast(Noticed):
    rows: pl.DataFrame  # kind (preferred or avoided), rank and the columns of `words`, for the top
    words: pl.DataFrame  # word, zeta, primary_share, secondary_share, for every word of the sets
    segments: pl.DataFrame  # segment, set, doc_id, author, preferred_share, avoided_share
    authors: dict[str, list[str]]  # of each set
    n_segments: dict[str, int]
    segment_words: int
    provenance: dict[str, str]
    examples: pl.DataFrame  # word, and a use of it as in a concordance, for the words of `rows`

    @property
    def names(self) -> dict[str, str]:
        """What to call each set."""
        return {name: some(authors, 1) for name, authors in self.authors.items()}


def zeta(
    given: pl.DataFrame,
    primary: Sequence[str],
    secondary: Sequence[str],
    settings: ZetaSettings,
    notices: Notices,
) -> Contrast:
    authors = _sets(given["author"].drop_nulls().unique().sort().to_list(), primary, secondary)
    set_of = {author: name for name in SETS for author in authors[name]}
    texts = (
        in_one_typography(given.sort("author", "doc_id", "text"), settings)
        .with_columns(set=pl.col("author").replace_strict(set_of, default=NEITHER))
        .with_row_index("row")
    )
    size = settings["segment_words"]
    running = pl.concat(
        batch.with_columns(pl.col("word").cast(pl.Categorical))
        for batch in word_batches(texts["text"])
    )
    segments, uses = _segments(texts, running, size)
    n_segments = {name: segments.filter(set=name).height for name in SETS}
    _check_sizes(n_segments, authors, size, notices)
    unplaced = texts.filter(set=NEITHER).join(segments, on="row", how="anti")
    why = "Texts of neither set that are too short to place, unless you lower --segment-words"
    notices.tally("short-texts", why, unplaced.height)
    words = _weighed(uses.join(segments, on="segment"), n_segments)
    chosen = {name: ", ".join(names) for name, names in authors.items()}
    rows = _markers(words, settings["top"])
    return Contrast(
        rows=rows,
        examples=_examples(rows, texts, running),
        words=words,
        segments=_placed(segments, uses, _markers(words, MARKER_WORDS)),
        authors=authors,
        n_segments=n_segments,
        segment_words=size,
        provenance=provenance(chosen | dict(settings), {"the texts": given}),
        notices=notices,
    )


def _sets(
    present: list[str], primary: Sequence[str], secondary: Sequence[str]
) -> dict[str, list[str]]:
    if not primary:
        raise BlackgramError("Zeta contrasts some authors with others.\nName them with --primary.")
    check_authors([*primary, *secondary], present)
    if both := sorted({*primary} & {*secondary}):
        raise BlackgramError(
            f"These authors are in both sets: {listed(both)}.\nName each in only one of them."
        )
    if not (others := sorted({*secondary} or {*present} - {*primary})):
        raise BlackgramError(
            "Every author is in --primary, so there is nobody to contrast them with.\n"
            "Leave one out, or add texts by another."
        )
    return {"primary": sorted({*primary}), "secondary": others}


def _segments(
    texts: pl.DataFrame, running: pl.DataFrame, size: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each segment with the text in which it begins, and the distinct words of each.

    A set's texts are joined, so that short ones count too. A text of neither set is cut alone.
    """
    alone = pl.when(pl.col("set") == NEITHER).then("row")
    streams = texts.select("row", stream=pl.struct("set", alone).rank("dense"))
    cut = (
        running.join(streams, on="row", maintain_order="left")
        .group_by("stream", part=pl.int_range(pl.len()).over("stream") // size)
        .agg(pl.col("row").first(), pl.col("word").unique(), n_words=pl.len())
        .filter(n_words=size)
        .sort("row", "part")
        .with_row_index("segment", 1)
    )
    segments = cut.select("segment", "row").join(texts.drop("text"), on="row")
    uses = cut.select("segment", "word").explode("word").cast({"word": pl.String})
    return segments, uses


def _check_sizes(
    n_segments: dict[str, int], authors: dict[str, list[str]], size: int, notices: Notices
) -> None:
    for name, count in n_segments.items():
        has = (
            f"The texts by {some(authors[name])} make {counted(count, 'segment')} of {size:,} words"
        )
        cure = "Lower --segment-words, or add texts."
        if count < FEWEST_SEGMENTS:
            raise BlackgramError(f"{has}, and Zeta takes {FEWEST_SEGMENTS}.\n{cure}")
        if count < FEW_SEGMENTS:
            notices.add(
                "few-segments", f"{has}, so many words will stand out by chance.", cure, count=count
            )


def _weighed(uses: pl.DataFrame, n_segments: dict[str, int]) -> pl.DataFrame:
    shares = {f"{name}_share": (pl.col("set") == name).sum() / n_segments[name] for name in SETS}
    # Rounded, so that equal values tie.
    score = (pl.col("primary_share") + 1 - pl.col("secondary_share")).round(12)
    return (
        uses.filter(pl.col("set") != NEITHER)
        .group_by("word")
        .agg(**shares)
        .select("word", score.alias("zeta"), *shares)
        .sort("zeta", "word", descending=[True, False])
    )


def _markers(words: pl.DataFrame, top: int) -> pl.DataFrame:
    kinds = {
        "preferred": words.filter(pl.col("zeta") > 1),
        "avoided": words.filter(pl.col("zeta") < 1).sort("zeta", "word"),
    }
    return pl.concat(
        rows.head(top)
        .with_row_index("rank", 1)
        .select(pl.lit(kind).alias("kind"), pl.col("rank").cast(pl.Int64), *words.columns)
        for kind, rows in kinds.items()
    )


def _examples(rows: pl.DataFrame, texts: pl.DataFrame, running: pl.DataFrame) -> pl.DataFrame:
    """Each from the text that has the word most, in the set that prefers it."""
    own_set = pl.col("kind").replace_strict({"preferred": SETS[0], "avoided": SETS[1]})
    wanted = rows.filter(pl.col("rank") <= MOST_QUOTED).select("word", set=own_set)
    counts = (
        running.filter(pl.col("word").is_in(wanted["word"].to_list())).group_by("row", "word").len()
    )
    holders = (
        wanted.join(counts.cast({"word": pl.String}), on="word", maintain_order="left")
        .join(texts.select("row", "set"), on=["row", "set"], maintain_order="left")
        .group_by("word", maintain_order=True)
        .agg(pl.col("row").sort_by("len", "row", descending=[True, False]).first())
    )
    found = [
        concordance(texts[row], word[:LONGEST_PHRASE], 1).rows.select(
            pl.lit(word).alias("word"), pl.all()
        )
        for word, row in holders.rows() or [("none", slice(0))]  # no rows, but the columns
    ]
    whole_words = (
        pl.col("left").str.replace(r"^\S* ", ""),
        pl.col("right").str.replace(r" \S*$", ""),
    )
    return pl.concat(found).with_columns(whole_words)


def _placed(segments: pl.DataFrame, uses: pl.DataFrame, markers: pl.DataFrame) -> pl.DataFrame:
    shares = (
        uses.join(markers, on="word", how="left")
        .group_by("segment")
        .agg(
            pl.col("kind").eq_missing(kind).mean().alias(f"{kind}_share")
            for kind in ("preferred", "avoided")
        )
    )
    named = segments.select("segment", "set", "doc_id", "author")
    return named.join(shares, on="segment").sort("segment")
