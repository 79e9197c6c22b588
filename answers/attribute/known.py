"""The known texts as the classifier learns them: passages, in groups that are held out whole."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...errors import BlackgramError
from ...etl.readers.columns import listed
from ...etl.text.passages import n_passages, passages
from ...notices import Notices
from ...training.data.copies import with_copies_grouped
from ...training.evaluation import metrics
from .classifier import has_other_groups, rank_within_author

MOST_AUTHORS = 1000
MOST_PASSAGES = 6000  # each is compared with every other
SHORTEST_PASSAGE = 1500  # characters that longer texts are cut to, for one author's short ones
LONGEST_PASSAGE = 5000  # did better than 10,000 on the Federalist, and as well on the novels
SHORTEST_PART = 20  # characters of an only text that is cut to have something to hold out


@dataclass(frozen=True)
class Known:
    authors: list[str]
    # doc_id, author, text, label and group; `owner`, the text that it is of, and that text as
    # `written`; and `work`, which is its group but for an author who has only one
    rows: pl.DataFrame
    passage_chars: int

    @classmethod
    def of(cls, documents: pl.DataFrame, notices: Notices, passage_chars: int | None) -> "Known":
        """`documents` have doc_id, author, text, written and group, and are sorted by author."""
        authors = documents["author"].unique(maintain_order=True).to_list()
        _check_authors(authors)
        passage_chars = passage_chars or _common_length(documents)
        rows = _in_groups(
            with_copies_grouped(documents).with_row_index("document"), passage_chars, notices
        )
        if rows.height > MOST_PASSAGES:
            sample = _even_sample(rows)
            notices.add(
                "sampled-passages",
                f"Only {sample.height:,} of the {rows.height:,} known passages are used: those of "
                "the authors who have most are sampled.",
                "Choose others with --where.",
                count=sample.height,
            )
            rows = sample
        label = pl.col("author").rle_id().cast(pl.Int64)
        kept = "doc_id", "author", "text", "group", "work", "owner", "written"
        known = cls(authors, rows.select(*kept, label=label), passage_chars)
        if not has_other_groups(known.labels, known.groups).any():
            raise BlackgramError(
                "There is too little known text to calibrate on.\n"
                "Give each author several texts, or one long one."
            )
        return known

    @property
    def labels(self) -> np.ndarray:
        return self.rows["label"].to_numpy()

    @property
    def groups(self) -> np.ndarray:
        return self.rows["group"].to_numpy()

    @property
    def shortest(self) -> float:
        """The length below which the known passages tell little of a text."""
        return self.rows.select(pl.col("text").str.len_chars().quantile(0.05) / 2).item()

    def folds(self) -> metrics.Folds:
        """Those of `evaluate` where they leave every author something to be learned from."""
        labels, groups = self.labels, self.groups
        if len(np.unique(groups)) == len(groups) and np.bincount(labels).min() >= metrics.N_FOLDS:
            return metrics.folds(labels)
        dealt = rank_within_author(labels, groups) % metrics.N_FOLDS
        fold_of = np.where(has_other_groups(labels, groups), dealt, -1)
        return [
            (np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))
            for fold in range(fold_of.max() + 1)
        ]


def _check_authors(authors: list[str]) -> None:
    if len(authors) < 2:
        raise BlackgramError(
            f"Attribution takes at least two known authors, and there are: {listed(authors)}.\n"
            "Check --author-column. To compare texts with one author's, use `blackgram verify`."
        )
    if len(authors) > MOST_AUTHORS:
        raise BlackgramError(
            f"There are {len(authors):,} known authors, over the limit of {MOST_AUTHORS:,}.\n"
            "Check --author-column, or choose the likely ones with --where."
        )


def _common_length(documents: pl.DataFrame) -> int:
    """That which every author has texts of, since length would otherwise pass for style."""
    length = pl.col("text").str.len_chars().median()
    usual = pl.when(pl.len() > 1).then(length).otherwise(length / metrics.N_FOLDS)
    shortest = documents.group_by("author").agg(usual=usual)["usual"].to_numpy().min()
    return int(np.clip(shortest, SHORTEST_PASSAGE, LONGEST_PASSAGE))


def _in_groups(documents: pl.DataFrame, passage_chars: int, notices: Notices) -> pl.DataFrame:
    """For an author who has one group, every passage counts as a text and a group of its own."""
    alone = pl.when(pl.col("group").is_null()).then("document")
    marked = documents.with_columns(group=pl.struct("group", alone).rank("dense")).with_columns(
        undivided=pl.col("group").n_unique().over("author") == 1
    )
    n_parts = (pl.col("text").str.len_chars() // SHORTEST_PART).clip(1, metrics.N_FOLDS)
    n_whole = n_passages(passage_chars)
    is_only_text = pl.len().over("author") == 1
    count = pl.when(is_only_text).then(pl.max_horizontal(n_whole, n_parts)).otherwise(n_whole)
    rows = passages(marked, count).with_row_index("row")
    part = pl.when("undivided").then("row")
    rows = rows.with_columns(
        group=pl.struct("author", "group", part).rank("dense").cast(pl.Int64),
        work=pl.struct("author", "group").rank("dense"),
        owner=pl.struct("document", part).rle_id(),
        written=pl.when(~pl.col("undivided") | (pl.len().over("document") == 1)).then("written"),
    )
    if undivided := marked.filter("undivided")["author"].unique(maintain_order=True).to_list():
        notices.add(
            "one-work",
            f"These authors have one known text or group: {listed(undivided)}. Its parts are "
            "tested against each other, which flatters the accuracy and the probabilities.",
            "Add another work by each.",
            len(undivided),
        )
    return rows


def _even_sample(rows: pl.DataFrame) -> pl.DataFrame:
    """Takes turns among the authors, and among each author's groups."""
    turn = pl.int_range(pl.len())
    shuffled = rows[np.random.default_rng(0).permutation(rows.height)]
    by_group = shuffled.sort(turn.over("group"), maintain_order=True)
    return by_group.sort(turn.over("author"), maintain_order=True).head(MOST_PASSAGES).sort("row")
