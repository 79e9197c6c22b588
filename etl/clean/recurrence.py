"""Counting a text's sentences and phrases in documents, to learn which of them are clues."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ..text.arrays import changes, grouped, marked, runs, spread
from ..text.ngram_index import uses_by_order
from ..text.phrases import keys_at, spelled
from .spans import IS_STAND_IN, Text

# Of an author's documents, as a number and as a share. With the rules of evidence/suspects.sql they
# were chosen on the tuning sets that docs/cleaning.md names.
LEAST_FOR_TEMPLATE = 3, 0.03
LEAST_FOR_PHRASE = 4, 0.05
MOST_LOWER = 0.2  # of the uses of a phrase of names have a plain word
TEMPLATE = 0  # in place of a phrase's length
_n_own, _size = pl.col("n_own"), pl.col("size")


def recurring(text: Text, longest: int, is_first: bool) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What is in enough of an author's documents: author_id, key, n_own, n, kind and is_name.

    Also returns the text's templates. One `is_repeated` if it recurs, and then its phrases are not
    counted.
    """
    has_words = marked(text.sentences.height, text.column("row"))
    documents = text.sentences.filter(has_words).select("author_id", "doc")
    documents = documents.unique(maintain_order=True).with_columns(size=pl.len().over("author_id"))
    templates = text.templates()
    templates = templates.hstack(text.sentences["author_id", "doc"][templates["row"]])
    repeated = (
        templates.unique(["doc", "key"])
        .group_by("author_id", "key")
        .len("n_own")
        .filter(_n_own >= LEAST_FOR_TEMPLATE[0])
        .join(documents.unique("author_id").drop("doc"), on="author_id")
        .filter(_n_own >= LEAST_FOR_TEMPLATE[1] * _size)
        .select("author_id", "key", _n_own, n=TEMPLATE, kind=pl.lit("template"), is_name=False)
    )
    rows = templates.join(repeated, on=["author_id", "key"], how="semi")["row"]
    templates = templates.with_columns(is_repeated=pl.col("row").is_in(rows.implode()))
    phrases = _phrases(_outside(text, templates), documents, longest, is_first)
    return pl.concat([repeated, *phrases], how="vertical_relaxed"), templates


def _phrases(
    text: Text, documents: pl.DataFrame, longest: int, has_slots: bool
) -> Iterator[pl.DataFrame]:
    """For each length. `documents` has each `doc` with words, in order, and its author's `size`."""
    numbers = text.sentences.select("doc").join(
        documents.with_row_index(), on="doc", how="left", maintain_order="left"
    )
    docs = numbers["index"].fill_null(0).to_numpy().take(rows := text.column("row"))
    authors = documents["author_id"].rle_id().to_numpy().astype(np.int64)
    terms = (authors * text.vocabulary.height).take(docs) + text.column("code")  # of one author
    number, share = LEAST_FOR_PHRASE
    least = np.maximum(number, share * documents["size"].to_numpy())
    keys, content = text.of_word(pl.col("key")).to_numpy(), pl.col("is_content")
    has = text.words.select(content=content, lower=content & ~pl.col("is_marked"), slot=IS_STAND_IN)
    for uses in uses_by_order(terms, docs, np.roll(changes(rows), -1), longest, least_df=least):
        if uses.n > 1:
            has = has.select(pl.all() | pl.all().shift(-1, fill_value=False))
        firsts = np.flatnonzero(uses.is_new)
        lengths = np.diff(uses.starts.take(firsts), append=len(uses.places))
        recurs = uses.df.take(firsts) >= least.take(uses.shares.take(firsts))
        firsts, lengths = firsts[recurs], lengths[recurs]
        places, bounds = (
            uses.places.take(spread(uses.starts[firsts], lengths)),
            lengths.cumsum() - lengths,
        )
        counts = {
            one.name: np.add.reduceat(one.to_numpy().take(places), bounds, dtype=np.int64)
            for one in has
        }
        key = keys_at(keys, places.take(bounds), np.full(len(bounds), uses.n))
        found = pl.DataFrame({"key": key, "n_own": uses.df[firsts], "n_uses": lengths, **counts})
        # Where a name stood can tell too, as in `at X`, but only a habit is worth its sentences.
        is_slot = (pl.col("slot") > 0) & (2 * _n_own >= _size) & (has_slots and uses.n > 1)
        has_content = pl.col("content") > 0
        n_telling = pl.when(is_slot).then("n_uses").otherwise("content")
        yield (
            found.hstack(documents["author_id", "size"][uses.shares.take(firsts)])
            .filter(has_content | is_slot)
            .select(
                *("author_id", "key", "n_own"),
                n=uses.n,
                kind=pl.when(has_content).then(pl.lit("phrase")).otherwise(pl.lit("slot")),
                is_name=has_content & (pl.col("lower") / n_telling < MOST_LOWER),
            )
        )


def holding(text: Text, templates: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """How many documents hold each of some templates and phrases (key, n), and its `phrase`."""
    outside = _outside(text, templates)
    uses = outside.uses_of(wanted.filter(pl.col("n") != TEMPLATE))
    uses = uses.with_columns(text.sentences["doc"].gather(outside.words["row"].gather(uses["at"])))
    whole = templates.join(wanted.filter(n=TEMPLATE), on="key", how="semi")
    held = []
    for words, found in ((text, whole), (outside, uses)):
        keys = found["key"].to_arrow().dictionary_encode().indices.to_numpy()
        order, is_new = grouped(keys, np.arange(len(keys)))
        is_first = is_new | changes(found["doc"].to_numpy().take(order))
        _, n_documents = runs(is_new[is_first])
        found = found[order[is_new]].with_columns(
            n_documents=pl.Series(n_documents, dtype=pl.UInt32)
        )
        phrase = spelled(text.vocabulary["word"], words.column("code"), found["at"], found["n"])
        held.append(found.select("key", "n_documents", phrase=phrase))
    return pl.concat(held)


def _outside(text: Text, templates: pl.DataFrame) -> Text:
    """The words outside the sentences that recur."""
    return text.without(templates.filter("is_repeated")["row"])
