"""How often a few phrases name a document's author: the measure of a leak.

The phrases are learned on most of each author's documents, and tried on the rest. Those made
only of function words are left out, since they are style.
"""

from dataclasses import dataclass

import polars as pl

from ..text.phrases import in_documents, phrases

N_PHRASES = 10
LONGEST_PHRASE = 3
LEAST_DOCUMENTS = 3
LEAST_LIFT = 10  # times as common in the author's documents as in the others'
N_RANKED = 40  # more than the attack uses, since many are pieces of one give-away
_ORDER = [True, False, True, False]


@dataclass(frozen=True)
class Attack:
    tested: pl.DataFrame  # doc, author_id
    ranked: pl.DataFrame  # guess (an author_id), key, n, n_own, rank
    places: pl.DataFrame  # where each document first has a ranked phrase: author_id, doc, key, at

    @classmethod
    def on(cls, words: pl.DataFrame, documents: pl.DataFrame, is_there: pl.Expr) -> "Attack":
        """`documents` has doc, author_id and is_learned, and `doc` is its row's number.

        Those that a cleaning has emptied are not `is_there`, and count for nothing.
        """
        sizes = documents.filter("is_learned", is_there).group_by("author_id").len("size")
        own, size = pl.col("n_own"), pl.col("size")
        others, n_others = pl.col("n_all") - own, sizes["size"].sum() - size
        rank = pl.int_range(1, pl.len() + 1).over("guess")
        ranked, places = [], []
        for n, starts in phrases(words, LONGEST_PHRASE):
            telling = starts.filter("is_telling").select("author_id", "doc", "key", "at")
            learned = telling.filter(documents["is_learned"].gather(telling["doc"]))
            counts = in_documents(learned)
            best = (
                counts.filter(
                    pl.col("key").is_in(pl.col("key").filter(own >= LEAST_DOCUMENTS).implode())
                )
                .with_columns(n_all=own.sum().over("key"))
                .filter(own >= LEAST_DOCUMENTS)
                .join(sizes, on="author_id")
                .filter(own >= others, own / size * n_others >= LEAST_LIFT * others)
                .select("key", "n_own", "n_all", guess="author_id", n=n)
            )
            ranked.append(best := _strongest_first(best, learned).filter(rank <= N_RANKED))
            held = telling.filter(pl.col("key").is_in(best["key"].implode()))
            places.append(held.unique(["doc", "key"], keep="first", maintain_order=True))
        in_order = pl.concat(ranked).sort("n_own", "n_all", "n", "first", descending=_ORDER)
        tested = documents.filter(~pl.col("is_learned"), is_there).select("doc", "author_id")
        return cls(tested, in_order.with_columns(rank=rank), pl.concat(places))

    def named(self, n_phrases: int = N_PHRASES) -> pl.DataFrame:
        """By author_id: the share that is `named` rightly, and the share that `chance` would be.

        A document goes to the author of whose phrases it holds most, if it holds any.
        """
        votes = (
            self.places.join(self.ranked.filter(pl.col("rank") <= n_phrases), on="key")
            .group_by("doc", "guess")
            .agg(n_held=pl.len(), weight=pl.sum("n_own"))
            .sort("n_held", "weight", "guess", descending=True)
            .unique("doc", keep="first")
        )
        guessed = self.tested.join(votes, on="doc", how="left").group_by("author_id")
        shares = guessed.agg(
            named=pl.col("guess").eq_missing(pl.col("author_id")).mean(),
            chance=pl.col("guess").is_not_null().mean(),
        )
        return shares.with_columns(chance=pl.col("chance") / pl.len()).sort("author_id")


def _strongest_first(best: pl.DataFrame, learned: pl.DataFrame) -> pl.DataFrame:
    """Ties go by the phrases' first place in the text, which unlike a hash is the same anywhere."""
    firsts = learned.filter(pl.col("key").is_in(best["key"].implode())).group_by("key")
    placed = best.join(firsts.agg(first=pl.min("at")), on="key")
    return placed.sort("n_own", "n_all", "n", "first", descending=_ORDER)
