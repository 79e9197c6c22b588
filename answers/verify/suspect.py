"""One suspect: the texts of the case, and what in them speaks for and against."""

import numpy as np
import polars as pl

from ...errors import BlackgramError
from ...progress import Progress
from ...settings.answers import VerifySettings
from ..documents import IS_BLANK, PLAIN_TEXT
from ..sources import Reader, Sources
from ..style.grammar import N_REFERENCES
from ..style.reasons import reasons_for
from ..style.views import dot_products
from .crowd import Crowd, Peers
from .lengths import MOST_PASSAGES, RUNGS, cut
from .unmasking import unmasked

SUSPECT, OTHERS = "the suspect", "other authors"
MOST_COLOURED = 30_000  # characters


def case_of(
    known: Sources, unknown: Sources, reader: Reader, settings: VerifySettings
) -> pl.DataFrame:
    """The other reading flags are for the texts to calibrate on."""
    flags = ("encoding", "drop_quotes", "known_where", "unknown_where")
    reading = {name: value for name, value in settings.items() if name in flags}
    own = _written(reader.unlabelled("known", known, reading), "known")
    asked = _written(reader.unlabelled("unknown", unknown, reading), "unknown")
    if asked.height > 1:
        raise BlackgramError(
            f"There are {asked.height:,} unknown texts, and a suspect is tried on one.\n"
            "Name the known texts first, and then one file, or select one with --unknown-where."
        )
    if asked["text"][0] in own["text"]:
        raise BlackgramError(
            "The unknown text is among the known ones.\nMove it out of their folder."
        )
    sides = own.with_columns(is_unknown=False), asked.with_columns(is_unknown=True)
    return pl.concat(sides).with_columns(case=pl.lit(asked["doc_id"][0]))


def explained(
    crowd: Crowd, rung: int, known: pl.DataFrame, asked: pl.DataFrame, progress: Progress
) -> dict[str, pl.DataFrame]:
    progress("Finding reasons", 0)
    peers, passages = crowd.peers(rung), cut(known, rung, MOST_PASSAGES)
    return {
        "reasons": _reasons(peers, rung, passages, asked),
        "words": _words(peers, passages["text"], asked["text"].str.head(MOST_COLOURED)),
        "unmasking": unmasked(asked["text"][0], " ".join(known["text"]), crowd.rows),
    }


def _reasons(peers: Peers, rung: int, passages: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
    """Each pattern's term in the texts' cosine, in standard deviations of the peers' cosines."""
    patterns, usual = peers.views.patterns, peers.views.known[0]
    both = pl.concat(
        [
            passages.select("doc_id", "text", author=pl.lit(SUSPECT)),
            peers.rows.select(doc_id="author", text="text", author=pl.lit(OTHERS)),
        ]
    )
    counts = patterns.counts(both["text"].to_list())
    spread = dot_products(usual, usual)[np.triu_indices(len(usual), 1)].std()
    towards = patterns.vectors(counts)[: passages.height].mean(0) / max(spread, 1e-6)
    question = asked.with_columns(author=pl.lit(SUSPECT), rival=pl.lit(OTHERS))
    return reasons_for(
        patterns, both, counts, question, int(RUNGS[rung]), lambda vectors, _: vectors * towards
    ).rows


def _words(peers: Peers, known: pl.Series, unknown: pl.Series) -> pl.DataFrame:
    """Each token's mean log probability under the known passages' grammars, less the crowd's."""
    tokens = peers.read(pl.concat([known, unknown]))
    grammars, every = peers.grammars(tokens)
    rows = every["row"].to_numpy().astype(int) - peers.rows.height
    own = [np.flatnonzero(rows == row) for row in range(len(known))]
    sizes = np.resize(list(map(len, own)), len(own) * -(-2 * N_REFERENCES // len(own)))
    models = grammars.models(own + grammars.drawn(np.flatnonzero(rows < 0), sizes.tolist()))
    shares = np.r_[np.full(len(own), 1 / len(own)), np.full(len(sizes), -1 / len(sizes))]
    uses = grammars.counts(np.arange(len(rows)), every["say"].to_numpy(), len(rows))
    ratios = uses[rows == len(known)] @ (models.T @ shares)
    return tokens.filter(row=len(known)).select("piece", log_ratio=ratios)


def _written(texts: pl.DataFrame, side: str) -> pl.DataFrame:
    if (rows := texts.filter(~IS_BLANK)).is_empty():
        raise BlackgramError(f"Every {side} text is blank.\nGive a file with some text.")
    return rows.select("doc_id", PLAIN_TEXT)
