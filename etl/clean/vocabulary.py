"""Which capitalised words and numbers may stay. A name is guilty until it is shown to be common."""

from dataclasses import dataclass

import polars as pl

from ..text.phrases import vocabulary_of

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


def word_uses(words: pl.DataFrame, is_learned: pl.Series) -> pl.DataFrame:
    """How many of each author's documents have a word in each of the ways to write it.

    Lower case is counted in all of them, since it tells only of the language.
    """
    is_capital = pl.col("is_capital") & is_learned
    uses = words.with_columns(
        n_lower="is_lower",
        n_marked=is_capital | pl.col("is_number") & is_learned,
        n_inner=is_capital & ~_is_opening & ~pl.col("is_shouted"),
    ).filter(~pl.col("is_address"))
    counts = pl.col("n_lower", "n_marked", "n_inner")
    in_documents = uses.group_by("author_id", "doc", "key").agg(counts.any())
    by_author = in_documents.group_by("author_id", "key").agg(counts.sum())
    return by_author.join(vocabulary_of(words), on="key")


def judged(words: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """The `words`, which have `is_own` and `is_address`, with three more columns.

    One `is_marked` if it is written like a name or a number, `is_guilty` if it may not stay, and
    `is_name` if it is part of any author's.
    """
    known = vocabulary.words.with_columns(key=pl.col("word").hash(), is_known=True).drop("word")
    flags = [name for name in known.columns if name != "key"]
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
        words.join(known, on="key", how="left", maintain_order="left")
        .with_columns(pl.col(flags).fill_null(False), clings=clings)
        .with_columns(is_content=pl.col("is_content") | pl.col("clings"))
        .with_columns(
            is_suspect=is_suspect,
            is_marked=is_capital & pl.col("is_content") & ~is_excused | pl.col("is_number"),
            is_guilty=is_certain | is_suspect & ~is_excused,
        )
    )
    # `Long said` has a name if the same document has `Mr Long`.
    use = pl.struct("doc", "key").hash()
    is_repeated = use.is_in(use.filter(is_guilty & ~is_shouted & ~is_glued).implode())
    found = found.with_columns(is_guilty=is_guilty | is_capital & _is_opening & is_repeated)
    # A name takes in its initials, its particles, and any neighbour that is not common.
    is_inner_capital = is_capital & ~_is_opening & ~is_shouted & (pl.col("word") != "i")
    is_lead = pl.col("word").is_in(PARTICLES) & pl.col("is_content")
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
    return found.with_columns(is_guilty=grown(is_guilty, joins, is_linked))


def grown(seeds: pl.Expr, joins: pl.Expr, is_linked: pl.Expr) -> pl.Expr:
    """The runs of words that `join`, each linked to the one before, with one of the `seeds`."""
    run = (~(joins & _before(joins) & is_linked)).cum_sum()
    before = pl.when(seeds).then(run).forward_fill()
    after = pl.when(seeds).then(run).backward_fill()
    return run.eq_missing(before) | run.eq_missing(after)


def _before(test: pl.Expr) -> pl.Expr:
    return test.shift(1, fill_value=False)


def _after(test: pl.Expr) -> pl.Expr:
    return test.shift(-1, fill_value=False)
