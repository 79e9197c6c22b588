"""Which capitalised words and numbers may stay. A name is guilty until it is shown to be common."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..text.arrays import changes, in_run, marked
from .setting import Words

# Who has seen this many ordinary words takes a new one that opens a sentence for a name. The
# number was set by judgement.
MANY_WORDS = 5000
PARTICLES = ("van", "von", "der", "den", "de", "del", "di", "da", "du", "la", "le", "bin", "al")
_row, _is_opening = pl.col("row"), pl.col("is_opening")


@dataclass(frozen=True)
class Vocabulary:
    function_words: list[str]
    words: pl.DataFrame  # as in the table _store.vocabularies
    judges_names: bool = True

    @classmethod
    def of(cls, function_words: list[str], ordinary_words: pl.Series) -> "Vocabulary":
        """For a run that learned nothing of names, as those of format 3 did not."""
        words = ordinary_words.to_frame("word").with_columns(is_ordinary=True)
        flags = dict.fromkeys(("is_usual", "is_common", "is_name", "is_surname"), False)
        return cls(function_words, words.with_columns(**flags), judges_names=False)

    @property
    def is_large(self) -> bool:
        return self.judges_names and len(self.ordinary_words) >= MANY_WORDS

    @property
    def ordinary_words(self) -> pl.Series:
        return self.words.filter("is_ordinary")["word"]


def word_uses(text: Words) -> pl.DataFrame:
    """How many of each author's documents have a word in each of the ways to write it.

    Lower case is counted in the held-out ones too, since it tells only of the language.
    """
    is_learned = pl.lit(~text.of_sentence("is_held_out"))
    is_capital = pl.col("is_capital") & is_learned
    ways = {
        "n_lower": pl.col("is_lower"),
        "n_marked": is_capital | pl.col("is_number") & is_learned,
        "n_inner": is_capital & ~_is_opening & ~pl.col("is_shouted"),
    }
    # With a word, its document and the ways in one number, one sort groups them all.
    docs = text.sentences.select(pl.col("doc").rle_id(), "author_id")
    bits = pl.sum_horizontal(one.cast(pl.Int64) * 2**bit for bit, one in enumerate(ways.values()))
    use = pl.col("code").cast(pl.Int64) * 2**32 + docs["doc"].gather(text.words["row"]) * 8 + bits
    uses = np.sort(text.words.select(use.filter(~pl.col("is_address"))).to_series().to_numpy())
    firsts = np.flatnonzero(changes(uses >> 3))
    held, uses = np.bitwise_or.reduceat(uses.astype(np.uint8), firsts), uses.take(firsts)
    authors = docs.unique("doc", maintain_order=True)["author_id"].to_numpy()
    codes, authors = uses >> 32, authors.take(uses.astype(np.uint32) >> 3)
    firsts = np.flatnonzero(changes(codes) | changes(authors))
    counts = {
        name: np.add.reduceat(held >> bit & 1, firsts, dtype=np.uint32)
        for bit, name in enumerate(ways)
    }
    found = pl.DataFrame({"author_id": authors.take(firsts), **counts})
    return found.hstack(text.vocabulary["key", "word"][codes.take(firsts)])


def judged(text: Words, vocabulary: Vocabulary) -> pl.DataFrame:
    """The words, which have `is_own` and `is_address`, with three more columns.

    One `is_marked` if it is written like a name or a number, `is_guilty` if it may not stay, and
    `is_name` if it is part of any author's.
    """
    word = pl.col("word")
    known = text.vocabulary.select(word).join(
        vocabulary.words.with_columns(is_known=True), on="word", how="left", maintain_order="left"
    )
    known = known.with_columns(is_particle=word.is_in(PARTICLES), is_i=word == "i")
    is_capital, is_shouted, is_glued = map(pl.col, ("is_capital", "is_shouted", "is_glued"))
    is_ordinary, is_common, is_name = map(pl.col, ("is_ordinary", "is_common", "is_name"))
    is_linked, is_guilty = pl.col("is_linked"), pl.col("is_guilty")
    is_letter = is_capital & (pl.col("end") - pl.col("start") == 1)
    # The letters of `R-ME` and `R.I.` are no function words.
    clings = is_glued & _before(is_capital) | _after(is_glued & is_capital)
    clings &= is_capital & (is_shouted | is_letter) & ~_is_opening
    is_alone = _row.ne_missing(_row.shift()) & _row.ne_missing(_row.shift(-1))
    is_plain = is_ordinary
    if not vocabulary.is_large:
        is_plain |= ~pl.col("is_known") & ~is_alone & ~is_shouted
    is_excused = _is_opening & is_plain | is_shouted & is_ordinary & ~pl.col("clings") & ~is_name
    is_suspect = (is_capital & pl.col("is_content") | pl.col("is_number")) & ~is_common
    is_suspect &= vocabulary.judges_names
    is_certain = pl.col("is_own") | pl.col("is_address") | pl.col("is_surname")
    found = (
        text.words.hstack(known.drop("word").fill_null(False)[text.words["code"]])
        .with_columns(clings=clings)
        .with_columns(is_content=pl.col("is_content") | pl.col("clings"))
        .with_columns(
            is_suspect=is_suspect,
            is_marked=is_capital & pl.col("is_content") & ~is_excused | pl.col("is_number"),
            is_guilty=is_certain | is_suspect & ~is_excused,
        )
    )
    # `Long said` has a name if the same document has `Mr Long`.
    use = text.of_sentence("doc").cast(pl.Int64) * 2**32 + found["code"]
    named, opening = found.select(a=is_guilty & ~is_shouted & ~is_glued, b=is_capital & _is_opening)
    repeated = opening.arg_true().filter(use.filter(opening).is_in(use.filter(named).implode()))
    found = found.with_columns(is_guilty | pl.Series(marked(found.height, repeated.to_numpy())))
    # A name takes in its initials, its particles, and any neighbour that is not common.
    is_inner_capital = is_capital & ~_is_opening & ~is_shouted & ~pl.col("is_i")
    is_lead = pl.col("is_particle") & pl.col("is_content")
    is_lead |= is_inner_capital & ~pl.col("is_content") & ~_before(is_capital)  # Will Smith
    is_lead |= is_letter & ~_is_opening & _after(pl.col("follows_stop"))  # an initial
    # But not the verb of `Tell Ann`, or of a headline in capitals.
    is_verb = _is_opening & pl.col("is_usual") | is_shouted & ~pl.col("is_marked")
    joins = (
        is_guilty
        | pl.col("is_suspect") & ~is_verb
        | is_lead & _after(is_linked & is_guilty & is_capital)
    )
    is_linked &= (is_capital | is_lead) & ~_before(pl.col("is_number"))
    return found.with_columns(is_guilty=grown(found, is_guilty, joins, is_linked))


def grown(words: pl.DataFrame, seeds: pl.Expr, joins: pl.Expr, is_linked: pl.Expr) -> pl.Series:
    """The runs of words that `join`, each linked to the one before, with one of the `seeds`."""
    goes_on = joins & _before(joins) & is_linked
    found = words.select(seed=seeds, is_first=~goes_on, is_in_run=goes_on | _after(goes_on))
    members = found.filter("is_in_run")
    has_seed = in_run(members["seed"].to_numpy(), members["is_first"].to_numpy()) > 0
    places = found["is_in_run"].arg_true().to_numpy()[has_seed]
    return found["seed"] | pl.Series(marked(words.height, places))


def _before(test: pl.Expr) -> pl.Expr:
    return test.shift(1, fill_value=False)


def _after(test: pl.Expr) -> pl.Expr:
    return test.shift(-1, fill_value=False)
