"""Counting a text's sentences and phrases in documents, to learn which of them are clues."""

import numpy as np
import polars as pl

from ..text.arrays import changes, marked, spread
from ..text.ngram_index import uses_by_order
from ..text.phrases import keys_at, spelled
from .spans import IS_STAND_IN, Text

# Of an author's documents, as a number and as a share. With the rules of evidence/suspects.sql they
# were chosen on the tuning sets that docs/cleaning.md names.
LEAST_FOR_TEMPLATE = 3, 0.03
LEAST_FOR_PHRASE = 4, 0.05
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
    text: Text, documents: pl.DataFrame, longest: int, is_first: bool
) -> list[pl.DataFrame]:
    rows, codes = text.column("row"), text.column("code")
    numbers = text.sentences.select("doc").join(
        documents.with_row_index(), on="doc", how="left", maintain_order="left"
    )
    docs = numbers["index"].fill_null(0).to_numpy().take(rows)
    authors = documents["author_id"].rle_id().to_numpy().astype(np.int64)
    terms = (authors * text.vocabulary.height).take(docs) + codes
    number, share = LEAST_FOR_PHRASE
    least = np.maximum(number, share * documents["size"].to_numpy())
    is_content, keys = pl.col("is_content"), text.of_word(pl.col("key")).to_numpy()
    flags = text.words.select(is_content, a=is_content & ~pl.col("is_marked"), b=IS_STAND_IN)
    is_content, is_lower, is_stand_in = (one.to_numpy() for one in flags)
    has_content, has_lower, has_stand_in = (np.zeros(len(rows), bool) for _ in flags)
    found = []
    for uses in uses_by_order(terms, docs, np.roll(changes(rows), -1), longest, least_df=least):
        n, size = uses.n, max(0, len(rows) - uses.n + 1)
        for has, one in (
            (has_content, is_content),
            (has_lower, is_lower),
            (has_stand_in, is_stand_in),
        ):
            has[:size] |= one[n - 1 :]
        firsts = np.flatnonzero(uses.is_new)
        starts = uses.starts.take(firsts)
        lengths = np.diff(starts, append=len(uses.places))
        recurs = uses.df.take(firsts) >= least.take(uses.shares.take(firsts))
        firsts, starts, lengths = firsts[recurs], starts[recurs], lengths[recurs]
        places = uses.places.take(spread(starts, lengths))
        phrases = documents[uses.shares.take(firsts)].with_columns(n_own=pl.Series(uses.df[firsts]))
        at, bounds = uses.places.take(starts), lengths.cumsum() - lengths
        # Where a name stood can tell too, as in `at X`, but only a habit is worth its sentences.
        is_slot = has_stand_in[at] & (2 * phrases["n_own"] >= phrases["size"]).to_numpy()
        is_slot &= is_first and n > 1
        is_telling = has_content.take(places) | is_slot.repeat(lengths)
        n_telling, n_content, n_lower = (
            np.add.reduceat(one, bounds, dtype=np.int64)
            for one in (is_telling, has_content.take(places), has_lower.take(places))
        )
        kind = pl.when(pl.Series(n_content > 0)).then(pl.lit("phrase")).otherwise(pl.lit("slot"))
        found.append(
            phrases.select(
                "author_id",
                key=pl.Series(keys_at(keys, at, np.full(len(at), n))),
                n_own=_n_own,
                n=n,
                kind=kind,
                is_name=pl.Series((n_content > 0) & (5 * n_lower < n_telling)),
            ).filter(n_telling > 0)
        )
    return found


def holding(text: Text, templates: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """How many documents hold each of some templates and phrases (key, n), and its `phrase`."""
    outside = _outside(text, templates)
    uses = outside.uses_of(wanted.filter(pl.col("n") != TEMPLATE))
    uses = uses.with_columns(text.sentences["doc"].gather(outside.words["row"].gather(uses["at"])))
    whole = templates.join(wanted.filter(n=TEMPLATE), on="key", how="semi")
    held = []
    for words, found in ((text, whole), (outside, uses)):
        found = found.unique(["key", "doc"]).group_by("key")
        found = found.agg(pl.first("at", "n"), n_documents=pl.len())
        phrase = spelled(text.vocabulary["word"], words.column("code"), found["at"], found["n"])
        held.append(found.select("key", "n_documents", phrase=phrase))
    return pl.concat(held)


def _outside(text: Text, templates: pl.DataFrame) -> Text:
    """The words outside the sentences that recur."""
    return text.without(templates.filter("is_repeated")["row"])
