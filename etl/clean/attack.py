"""How often a few phrases name a document's author: the measure of a leak.

The phrases are learned on most of each author's documents, and tried on the rest. Those made
only of function words are left out, since they are style.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..text.arrays import changes, marked, runs
from .panel_words import LEAST_DOCUMENTS, Held, PanelWords

N_PHRASES = 10
LEAST_LIFT = 10  # times as common in the author's documents as in the others'
N_RANKED = 40  # more than the attack uses, since many are pieces of one give-away
# Ties go by the phrases' first place in the text.
_STRENGTH, _ORDER = ["n_own", "n_all", "n", "first"], [True, False, True, False]


@dataclass(frozen=True)
class Attack:
    tested: pl.DataFrame  # doc, author_id
    ranked: pl.DataFrame  # guess (an author_id), key, n, n_own, rank
    places: pl.DataFrame  # where each document first has a ranked phrase: author_id, doc, key, at

    @classmethod
    def on(cls, telling: list[Held], documents: pl.DataFrame, is_there: pl.Expr) -> "Attack":
        """`documents` has doc, author_id and is_learned, and `doc` is its row's number.

        Those that a cleaning has emptied are not `is_there`, and count for nothing.
        """
        sizes = documents.filter("is_learned", is_there).group_by("author_id").len("size")
        own, size = pl.col("n_own"), pl.col("size")
        others, n_others = pl.col("n_all") - own, sizes["size"].sum() - size
        rank, authors = pl.int_range(1, pl.len() + 1).over("guess"), documents["author_id"]
        ranked, places = [], []
        for held in telling:
            best = (
                _counts(held, authors.to_numpy(), documents["is_learned"].to_numpy())
                .join(sizes, left_on="guess", right_on="author_id")
                .filter(own / size * n_others >= LEAST_LIFT * others)
                .sort(_STRENGTH, descending=_ORDER)
                .filter(rank <= N_RANKED)
            )
            wanted = marked(held.phrases.max(initial=0) + 1, best["phrase"].to_numpy())
            found = held.where(wanted.take(held.phrases))
            uses = pl.DataFrame({"phrase": found.phrases, "doc": found.docs, "at": found.places})
            key = pl.col("phrase").cast(pl.Int64) * len(telling) + held.n
            ranked.append(best.select("guess", *_STRENGTH, key=key))
            places.append(uses.select(authors.gather(found.docs), "doc", "at", key=key))
        in_order = pl.concat(ranked).sort(_STRENGTH, descending=_ORDER)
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


def telling_phrases(words: PanelWords, documents: pl.DataFrame) -> list[Held]:
    """By length, those that an attack might learn, whichever held-out `documents` it is taught."""
    authors = documents["author_id"].to_numpy()
    is_learned = (documents["is_learned"] & ~documents["is_held_out"]).to_numpy()

    def telling(held: Held) -> Held:
        is_new = changes(held.phrases)
        firsts, df = runs(is_new)
        starts, n_own = runs(is_new | changes(authors.take(held.docs)))
        enough = np.flatnonzero(n_own >= LEAST_DOCUMENTS)
        starts, n_own = starts.take(enough), n_own.take(enough)
        phrases = is_new.cumsum(dtype=np.int32).take(starts) - 1
        n_learned = np.add.reduceat(is_learned.take(held.docs), firsts, dtype=np.int32)
        phrases = phrases[2 * n_own >= n_learned.take(phrases)]
        phrases = phrases[words.has_content(held.places.take(firsts.take(phrases)), held.n)]
        return held.where(marked(len(firsts), phrases).repeat(df))

    return [Held.joined(list(map(telling, parts))) for parts in words.held]


def _counts(held: Held, authors: np.ndarray, is_learned: np.ndarray) -> pl.DataFrame:
    """The phrases of which one author, the `guess`, has enough and at least half of the uses."""
    learned = held.where(is_learned.take(held.docs))
    is_new, owners = changes(learned.phrases), authors.take(learned.docs)
    firsts, n_all = runs(is_new)
    starts, n_own = runs(is_new | changes(owners))
    starts, n_own = starts[n_own >= LEAST_DOCUMENTS], n_own[n_own >= LEAST_DOCUMENTS]
    phrases = firsts.searchsorted(starts, "right") - 1
    found = {
        "phrase": learned.phrases.take(starts),
        "guess": owners.take(starts),
        "n_own": n_own,
        "n_all": n_all.take(phrases),
        "first": learned.places.take(firsts.take(phrases)),
    }
    return pl.DataFrame(found).filter(2 * n_own >= found["n_all"]).with_columns(n=held.n)
