"""The texts, by authors whom a model has not met, that turn its similarities into probabilities."""

import os
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...etl.store.corpora import find_corpus
from ...etl.store.warehouse import Warehouse
from ...notices import Notices
from ...settings import resolved
from ...settings.answers import GroupedTexts
from ...settings.etl import ReadSettings
from ...settings.training import Typography
from ...training.data.copies import with_copies_grouped
from ...training.data.texts import StyleModel
from ...wording import some
from ..abstention import CURES, UNLIKE
from ..documents import IS_BLANK, PLAIN_TEXT, without_repeats
from ..shared_passages import set_aside
from ..sources import Reader, Sources, as_list, is_name
from . import pan

FEWEST_AUTHORS = 5
MOST_AUTHORS = 100
TEXTS_PER_AUTHOR = 12
MOST_TEXTS = 600  # each is compared with every other
FEWEST_LETTERS = 40
SMALLEST_CROWD = 12  # of the pairs' own texts


@dataclass(frozen=True)
class CalibrationTexts:
    name: str
    rows: pl.DataFrame  # author, text, group
    has_authors: bool = True  # or else each text stands for its author


def chosen_texts(
    model: StyleModel,
    sources: Sources | None,
    reader: Reader,
    settings: GroupedTexts,
    reads_files: bool = False,
) -> CalibrationTexts | None:
    """Sources, or the name of a corpus in the database; nothing if the user chose nothing."""
    group_by = settings["group_by"]
    if sources is None or not as_list(sources):
        for_the_case = {"encoding": None, "drop_quotes": None} if reads_files else {}
        reading = resolved(ReadSettings, {**settings, **for_the_case})
        if group_by is not None or reading != resolved(ReadSettings):
            raise BlackgramError(
                "--group-by and the reading flags are for the texts to calibrate on.\n"
                "Add --calibrate-on, or leave them out. The pairs are always JSON in UTF-8."
            )
        return None
    first, *others = as_list(sources)
    is_whole = not others and resolved(ReadSettings, settings) == resolved(ReadSettings)
    corpora = _new_authors(model, reader.warehouse) if is_whole and is_name(first) else {}
    if corpora and first in corpora:  # only a sample of it is read
        name = f"the corpus {first}"
        reader.texts["calibration"] = _stored(reader.warehouse, first, corpora[first], group_by)
        documents = reader.texts["calibration"].with_columns(PLAIN_TEXT)
    else:
        paths = [os.fspath(one) for one in (first, *others) if isinstance(one, str | os.PathLike)]
        name = some(paths) or "a table"
        given = [pan.authored(one) if pan.is_collection(one) else one for one in (first, *others)]
        documents = reader.labelled("calibration", given, settings)
    rows = _sampled(_unmet(model, documents))
    if (n_authors := rows["author"].n_unique()) < FEWEST_AUTHORS:
        raise BlackgramError(
            f"Calibration takes {FEWEST_AUTHORS} authors, with two texts or groups each, that "
            f"{model.name} was not trained on, and {name} has {n_authors}.\n"
            "Give --calibrate-on texts by other authors, or leave it out."
        )
    return CalibrationTexts(name, rows)


def as_compared(texts: CalibrationTexts, settings: Typography) -> CalibrationTexts:
    """Cleaned as a pair is, or a signature would teach that one author's texts are near copies."""
    if not texts.has_authors:
        return texts
    sides = texts.rows.select(
        "text",
        case="author",
        writer="author",
        is_unknown=pl.col("group").rank("dense").over("author") % 2 == 0,
    )
    rows = texts.rows.with_columns(set_aside(sides, settings, Notices()))
    rows = rows.filter(~IS_BLANK, pl.col("text").is_first_distinct())
    rows = rows.filter(pl.col("group").n_unique().over("author") > 1)
    if (n_authors := rows["author"].n_unique()) < FEWEST_AUTHORS:
        raise BlackgramError(
            f"Calibration takes {FEWEST_AUTHORS} authors with two different texts each, and "
            f"{texts.name} has {n_authors}.\nGive --calibrate-on more texts."
        )
    return replace(texts, rows=rows)


def own_texts(cases: pl.DataFrame) -> CalibrationTexts | None:
    """Of many cases, which show each other what is usual."""
    texts = cases["text"].unique().sort()
    texts = texts.filter(texts.str.count_matches(r"\pL") >= FEWEST_LETTERS)
    if 2 * cases["case"].n_unique() < SMALLEST_CROWD or len(texts) < SMALLEST_CROWD:
        return None
    drawn = texts[np.random.default_rng(0).permutation(len(texts))[:MOST_TEXTS]]
    rows = drawn.to_frame("text").with_row_index("group")
    named = rows.select("text", "group", author=pl.col("group").cast(pl.String))
    return CalibrationTexts("the pairs' own texts", named, has_authors=False)


def stored_texts(
    model: StyleModel, warehouse: Warehouse, asked: pl.Series, notices: Notices
) -> CalibrationTexts | None:
    """The stored corpus with most new authors, less those who wrote one of the `asked` texts."""
    corpora = _new_authors(model, warehouse)
    corpus = max(corpora, key=lambda name: min(len(corpora[name]), MOST_AUTHORS), default=None)
    if corpus is None:
        return None
    documents = _stored(warehouse, corpus, corpora[corpus]).with_columns(PLAIN_TEXT)
    is_party = pl.col("text").is_in(asked.implode()).any().over("author")
    rows = _sampled(_unmet(model, documents.filter(~is_party)))
    if rows["author"].n_unique() < FEWEST_AUTHORS:
        return None
    notices.add(
        "few-pairs",
        f"The pairs are too few to show what is usual for their kind of text, so the corpus "
        f"{corpus} stood in.",
        CURES[UNLIKE],
    )
    return CalibrationTexts(f"the corpus {corpus}", rows)


def _new_authors(model: StyleModel, warehouse: Warehouse) -> dict[str, list[str]]:
    """Each stored corpus's authors of several documents, less those that the model has met."""
    if not warehouse.path.exists():
        return {}
    with warehouse.read() as connection:
        corpora = sql.rows(connection, "answers/authors")
    return {
        one["corpus"]: sorted(set(one["authors"]) - set(model.overlap(one["authors"], []).authors))
        for one in corpora
    }


def _stored(
    warehouse: Warehouse, corpus: str, authors: list[str], group_by: str | None = None
) -> pl.DataFrame:
    with warehouse.read() as connection:
        if group_by is not None and group_by not in find_corpus(connection, corpus).column_types:
            raise BlackgramError(
                f"The corpus {corpus} has no column {group_by}.\nGive --group-by one that it has."
            )
        return sql.frame(
            connection,
            "answers/sample",
            corpus=corpus,
            authors=authors,
            most_authors=MOST_AUTHORS,
            texts_per_author=TEXTS_PER_AUTHOR,
            # The passages that `ingest --chunk-tokens` cuts from one work are too alike to pair.
            group_pointer=sql.json_pointer(group_by or "work"),
        )


def _unmet(model: StyleModel, documents: pl.DataFrame) -> pl.DataFrame:
    """An author with a text that the model was trained on is known to it under another name."""
    overlap = model.overlap(documents["author"], documents["text"].to_list())
    met = overlap.authors + documents["author"].gather(overlap.texts).to_list()
    return without_repeats(documents.filter(~pl.col("author").is_in(met)), Notices())


def _sampled(documents: pl.DataFrame) -> pl.DataFrame:
    """Some texts each of some authors who have two groups. A text with no group is its own."""
    turn = pl.int_range(pl.len())
    alone = pl.when(pl.col("group").is_null()).then(turn)
    grouped = with_copies_grouped(documents).select(
        "author", "text", group=pl.struct("author", "group", alone).rank("dense")
    )
    shuffled = grouped[np.random.default_rng(0).permutation(grouped.height)]
    rows = (
        shuffled.sort(turn.over("group"), maintain_order=True)
        .filter(turn.over("author") < TEXTS_PER_AUTHOR)
        .filter(pl.col("group").n_unique().over("author") > 1)
    )
    authors = rows["author"].unique(maintain_order=True).head(MOST_AUTHORS)
    rows = rows.filter(pl.col("author").is_in(authors.to_list()))
    return rows.sort(turn.over("author"), maintain_order=True).head(MOST_TEXTS)
