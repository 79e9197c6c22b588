"""Finding give-aways in a text, whoever wrote it. Each step reads what those before have left.

Names and addresses give way to a stand-in first. Then each round takes out its *clues*: templates,
which are whole sentences, phrases, and slots, which are function words around a stand-in. A clue
has a `rank`: the lower, the stronger.
"""

from dataclasses import dataclass

import polars as pl

from ..text.phrases import keys_of, phrase_keys
from .masks import STAND_IN
from .names import name_places
from .vocabulary import Vocabulary, grown, judged

# Each round's ranks follow a multiple of ROUND_RANKS. Rare names come between the first two.
ROUND_RANKS = 10**9
NAME_RANK, RARE_RANK = 0, 2 * ROUND_RANKS - 1
HABIT_RANK = 500_000  # within a round: in half of an author's documents, and in no one else's
SHORT = 25  # words, by judgement
N_ROUNDS = 2
MOSTLY = 2 / 3  # of a sentence's words; chosen on a tuning draw from the Senate
_STAND_IN = pl.lit(STAND_IN.lower())
IS_STAND_IN = pl.col("word") == _STAND_IN
_KEPT = ("author_id", "doc", "row", "key", "word", "start", "end", "is_content", "is_marked")
_STRUCK = ("row", "start", "end", "first", "last", "rank", "kind", "clue")
_row, _at = pl.col("row"), pl.col("at")


@dataclass
class Text:
    """The words that are left of some sentences, with one for each stand-in.

    A step returns what it has *struck*: the characters from `start` to `end` of a sentence's `row`,
    for a give-away that reaches from `first` to `last`, with its `rank`, `kind` and `clue`.
    """

    words: pl.DataFrame

    def strike_names(
        self, sentences: pl.DataFrame, vocabulary: Vocabulary, clues: pl.DataFrame
    ) -> pl.DataFrame:
        """The first step, on words in their setting. A sentence's `labels` are its author's."""
        signers = sentences.unique("doc").select("doc", label="labels").explode("label")
        own = name_places(self.words, signers.drop_nulls(), vocabulary)
        words = self.words.with_columns(is_own=self._marked(own))
        names = clues.filter(pl.col("rank") > NAME_RANK, kind="name").group_by("key")
        is_own, is_name = pl.col("is_own"), pl.col("is_name")
        words = judged(words, vocabulary).with_row_index("at")
        self.words = words.select(*_KEPT, "is_glued", "is_linked")
        guilty = words.filter("is_guilty").join(names.agg(pl.min("rank")), on="key", how="left")
        is_certain = is_own | is_name | pl.col("is_address")
        kind = (
            pl.when("is_address").then(pl.lit("address"))
            .when(is_certain | pl.col("rank").is_not_null()).then(pl.lit("name"))
            .otherwise(pl.lit("rare name"))
        )  # fmt: skip
        blamed = guilty.select(
            "at",
            first="start",
            last="end",
            rank=pl.when(is_certain).then(NAME_RANK).otherwise("rank").fill_null(RARE_RANK),
            kind=kind,
            clue=pl.when(~is_own, kind == "name").then("key"),
        )
        return self._replace(blamed)

    def strike(self, clues: pl.DataFrame, is_thorough: bool = False) -> pl.DataFrame:
        """One round's `clues` (kind, key, n, rank)."""
        templates = clues.filter(kind="template").group_by("key").agg(pl.min("rank"))
        found = self.templates().join(templates, on="key")
        repeated = self._remove(found.select("row", "rank", kind=pl.lit("template"), clue="key"))
        uses = self._find(clues.filter(pl.col("kind").is_in(["phrase", "slot"])))
        # Beside a name, a word of the clause would melt into its stand-in, as in `X said`.
        is_linked = pl.col("is_linked")
        beside = is_linked & IS_STAND_IN.shift() | (is_linked & IS_STAND_IN).shift(-1)
        melts = pl.lit(self.words.select(beside.fill_null(False)).to_series().gather(uses["at"]))
        is_marked, is_free = pl.col("is_marked"), pl.col("is_free")
        is_name = pl.col("rank") == NAME_RANK
        uses = uses.with_columns(
            is_marked | pl.col("word").str.contains(r"^\p{Lo}") | is_name | is_thorough
        ).with_columns(is_free=is_name | pl.col("is_content") & (is_marked | ~melts))
        # A phrase loses its names and numbers, or else its longest word, as likely its rarest.
        is_longest = pl.int_range(pl.len()) == (pl.col("end") - pl.col("start")).arg_max()
        blamed = (
            uses.filter(is_free, pl.col("is_least") | is_name | is_thorough)
            .filter((is_marked | ~is_marked.any() & is_longest).over("use"))
            .select("at", "first", "last", "rank", kind=pl.lit("phrase"), clue="clue")
        )
        is_stuck = (pl.col("is_content").any() & ~is_free.any()).over("use")
        is_habit = pl.col("rank") % ROUND_RANKS < HABIT_RANK
        uses = uses.with_columns(is_fixed=pl.col("is_slot") | is_stuck & is_habit)
        # A sentence goes if it is mostly give-away, or is short and has a habit that cannot yield.
        size = pl.col("size")
        sizes = self.words["row"].rle().struct.unnest().select(row="value", size="len")
        mostly = (
            uses.sort(~pl.col("is_fixed"), "rank", "clue", "first")
            .group_by("row")
            .agg(pl.first("rank", "clue", "first", "last", "is_fixed"), n_words=_at.n_unique())
            .join(sizes, on="row")
            .filter(pl.col("is_fixed") & (size <= SHORT) | (pl.col("n_words") >= MOSTLY * size))
        )
        replaced = self._replace(blamed)
        removed = self._remove(mostly.with_columns(kind=pl.lit("phrase")))
        return pl.concat([repeated, replaced, removed], how="vertical_relaxed")

    def templates(self) -> pl.DataFrame:
        """Each sentence that has more than function words, as a `phrase`."""
        return (
            self.words.group_by("row", maintain_order=True)
            .agg(
                pl.first("author_id", "doc"),
                is_telling=(pl.col("is_content") | IS_STAND_IN).any(),
                phrase=pl.col("word").str.join(" "),
            )
            .filter("is_telling")
            .with_columns(key=_template_key(pl.col("phrase")))
        )

    def _find(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """A row for each word of each `use` of a phrase. One `is_least` if it holds no other."""
        strongest = phrases.group_by(clue="key").agg(
            pl.min("rank"), is_slot=(pl.col("kind") == "slot").any()
        )
        longest = phrases["n"].to_numpy().max(initial=1)
        holds_one, found = self._marked(pl.Series(dtype=pl.UInt32)), []
        for n, key, fits in phrase_keys(self.words.select("key", doc="row"), longest):
            holds_one = holds_one | holds_one.shift(-1, fill_value=False)
            is_clue = fits & key.is_in(strongest["clue"].implode())
            uses = pl.DataFrame({"clue": key, "is_least": ~holds_one}).with_row_index("at")
            found.append(uses.filter(is_clue).with_columns(n=pl.lit(n, pl.UInt32)))
            holds_one = holds_one | is_clue
        uses = pl.concat(found).join(strongest, on="clue").with_row_index("use")
        uses = uses.with_columns(
            first=self.words["start"].gather(uses["at"]),
            last=self.words["end"].gather(uses["at"] + uses["n"] - 1),
            at=pl.int_ranges(_at, _at + pl.col("n"), dtype=pl.UInt32),
        ).explode("at").drop_nulls("at")  # fmt: skip
        return uses.hstack(self.words[uses["at"]])

    def _replace(self, blamed: pl.DataFrame) -> pl.DataFrame:
        """Put a stand-in in the place of each run of `blamed` words (at, first, last, ...)."""
        is_cut = pl.col("is_cut")
        goes_on = is_cut & is_cut.shift(1, fill_value=False) & pl.col("is_linked")
        words = (
            self.words.with_columns(is_cut=self._marked(blamed["at"]))
            .with_columns(is_cut=grown(is_cut, is_cut | pl.col("is_marked"), pl.col("is_glued")))
            .with_columns(is_cut=grown(is_cut, is_cut | IS_STAND_IN, pl.col("is_linked")))
            .with_columns(run=(~goes_on).cum_sum(), goes_on=goes_on)
        )
        ends = pl.when(~pl.col("goes_on").shift(-1, fill_value=False)).then("end").backward_fill()
        left = words.with_columns(end=ends).filter(~pl.col("goes_on"))
        reasons = (
            blamed.with_columns(run=words["run"].gather(blamed["at"]))
            .sort("rank", pl.col("clue").is_not_null(), "at", "first", "last")
            .unique("run", keep="first")
        )
        self.words = left.with_columns(
            pl.col("is_content", "is_marked") & ~is_cut,
            word=pl.when(is_cut).then(_STAND_IN).otherwise("word"),
            key=pl.when(is_cut).then(_STAND_IN.hash()).otherwise("key"),
        ).select(self.words.columns)
        return (
            reasons.hstack(left.select("row", "start", "end")[reasons["run"] - 1])
            .with_columns(
                first=pl.min_horizontal("first", "start"), last=pl.max_horizontal("last", "end")
            )
            .select(_STRUCK)
        )

    def _remove(self, rows: pl.DataFrame) -> pl.DataFrame:
        self.words = self.words.filter(~_row.is_in(rows["row"].implode()))
        bounds = {"start": 0, "end": 2**31, "first": 0, "last": 2**31}
        lacking = {name: pl.lit(one, pl.Int64) for name, one in bounds.items() if name not in rows}
        return rows.with_columns(**lacking).select(_STRUCK)

    def _marked(self, places: pl.Series) -> pl.Series:
        return pl.repeat(False, self.words.height, eager=True).scatter(places, True)


def _template_key(phrase: pl.Expr) -> pl.Expr:
    """Unlike that of a phrase of the same words."""
    return phrase.hash(1)


def keyed(clues: pl.DataFrame) -> pl.DataFrame:
    """Stored clues (kind, phrase), with the `key` and the length `n` by which they are found."""
    kind, phrase = pl.col("kind"), pl.col("phrase")
    short = clues.select(pl.when(kind != "template").then(phrase).fill_null("")).to_series()
    found = clues.hstack(keys_of(short))
    is_phrase = (kind == "name") & (pl.col("n") > 1)  # an author's whole name
    return found.with_columns(
        key=pl.when(kind == "template").then(_template_key(phrase)).otherwise("key"),
        kind=pl.when(is_phrase).then(pl.lit("phrase")).otherwise(kind),
    ).drop_nulls("key")
