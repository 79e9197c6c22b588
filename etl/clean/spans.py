"""Finding give-aways in a text, whoever wrote it. Each step reads what those before have left.

Names and addresses give way to a stand-in first. Then each round takes out its *clues*: templates,
which are whole sentences, phrases, and slots, which are function words around a stand-in. A clue
has a `rank`: the lower, the stronger.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from ..text.arrays import among, changes, in_run, marked, runs, spread
from ..text.phrases import keys_at, keys_of, phrase_keys, words_in
from .names import name_places
from .setting import STAND_IN_CODE, Words
from .vocabulary import Vocabulary, grown, judged

# Each round's ranks follow a multiple of ROUND_RANKS. Rare names come between the first two.
ROUND_RANKS = 10**9
NAME_RANK, RARE_RANK = 0, 2 * ROUND_RANKS - 1
HABIT_RANK = 500_000  # within a round: in half of an author's documents, and in no one else's
SHORT = 25  # words, by judgement
N_ROUNDS = 2
MOSTLY = 2 / 3  # of a sentence's words; chosen on a tuning draw from the Senate
IS_STAND_IN = pl.col("code") == STAND_IN_CODE
_OF_TEMPLATE = np.uint64(1)  # sets its key apart from that of a phrase of the same words
_KEPT = ("row", "code", "start", "end", "is_content", "is_marked", "is_glued", "is_linked")
_STRUCK = ("row", "start", "end", "first", "last", "rank", "kind", "clue")


class Text(Words):
    """The words that are left of some sentences, with one for each stand-in.

    A step returns what it has *struck*: the characters from `start` to `end` of a sentence's `row`,
    for a give-away that reaches from `first` to `last`, with its `rank`, `kind` and `clue`.
    """

    def strike_names(self, vocabulary: Vocabulary, clues: pl.DataFrame) -> pl.DataFrame:
        """The first step, on words in their setting. A sentence's `labels` are its author's."""
        signers = self.sentences.unique("doc").select("doc", label="labels").explode("label")
        own = name_places(self, signers.drop_nulls(), vocabulary)
        self.words = self.words.with_columns(is_own=self._marked(own))
        names = clues.filter(pl.col("rank") > NAME_RANK, kind="name").group_by("key")
        is_own, is_name = pl.col("is_own"), pl.col("is_name")
        words = judged(self, vocabulary).with_row_index("at")
        self.words = words.select(_KEPT)
        guilty = words.select("at", "code", "start", "end", is_own, is_name, "is_address")
        guilty = guilty.filter(words["is_guilty"])
        guilty = guilty.with_columns(self.vocabulary["key"].gather(guilty["code"]))
        guilty = guilty.join(names.agg(pl.min("rank")), on="key", how="left")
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
        is_caseless = self.vocabulary["word"].str.contains(r"^\p{Lo}").gather(uses["code"])
        is_marked, is_free = pl.col("is_marked"), pl.col("is_free")
        is_name = pl.col("rank") == NAME_RANK
        uses = uses.with_columns(is_marked | is_caseless | is_name | is_thorough).with_columns(
            is_free=is_name | pl.col("is_content") & (is_marked | ~melts)
        )
        # A phrase loses its names and numbers, or else its longest word, as likely its rarest.
        free = uses.filter(is_free, pl.col("is_least") | is_name | is_thorough)
        plain = free.filter(~_in_use(free, "is_marked"))
        longest = plain.sort(pl.col("start") - pl.col("end"), maintain_order=True)
        blamed = pl.concat([free.filter(is_marked), longest.unique("use", keep="first")])
        blamed = blamed.select("at", "first", "last", "rank", "clue", kind=pl.lit("phrase"))
        is_stuck = _in_use(uses, "is_content") & ~_in_use(uses, "is_free")
        is_habit = pl.col("rank") % ROUND_RANKS < HABIT_RANK
        uses = uses.with_columns(is_fixed=pl.col("is_slot") | is_habit & is_stuck)
        # A sentence goes if it is mostly give-away, or is short and has a habit that cannot yield.
        rows, n = self.column("row"), self.sentences.height
        sizes = np.bincount(rows, minlength=n)
        n_found = np.bincount(rows[marked(len(rows), uses["at"].to_numpy())], minlength=n)
        has_fixed = marked(n, uses["row"].filter(uses["is_fixed"]).to_numpy())
        goes = has_fixed & (sizes <= SHORT) | (n_found >= MOSTLY * sizes)
        mostly = (
            uses.filter(goes[uses["row"].to_numpy()])
            .select("row", "rank", "clue", "first", "last", "is_fixed", kind=pl.lit("phrase"))
            .sort(~pl.col("is_fixed"), "rank", "clue", "first")
            .unique("row", keep="first")
        )
        replaced = self._replace(blamed)
        return pl.concat([repeated, replaced, self._remove(mostly)], how="vertical_relaxed")

    def templates(self) -> pl.DataFrame:
        """Each `row` that has more than function words, with its `key`, `at` and `n` words."""
        starts, sizes = runs(changes(rows := self.column("row")))
        is_telling = self.words.select(pl.col("is_content") | IS_STAND_IN).to_series().to_numpy()
        keys = keys_at(self._keys(), starts, sizes) ^ _OF_TEMPLATE
        found = pl.DataFrame({"row": rows[starts], "key": keys, "at": starts, "n": sizes})
        return found.filter(np.logical_or.reduceat(is_telling, starts))

    def uses_of(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """Where each use of the phrases (key, n) is `at`. One `is_least` if it holds no other."""
        holds_one, found = np.zeros(self.words.height, bool), []
        longest = phrases["n"].to_numpy().max(initial=1)
        for n, keys, fits in phrase_keys(self._keys(), self.column("row"), longest):
            holds_one[:-1] |= holds_one[1:]
            at = among(keys, phrases.filter(n=n)["key"].to_numpy())
            at = at[fits[at]]
            uses = pl.DataFrame({"key": keys[at], "at": at, "is_least": ~holds_one[at]})
            found.append(uses.with_columns(n=pl.lit(n, pl.Int64)))
            holds_one[at] = True
        return pl.concat(found, rechunk=True)

    def without(self, rows: pl.Series) -> "Text":
        goes = marked(self.sentences.height, rows.to_numpy())
        return replace(self, words=self.words.filter(~goes.take(self.column("row"))))

    def _find(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """A row for each word of each `use` of a phrase."""
        is_slot = (pl.col("kind") == "slot").any()
        strongest = phrases.group_by("key").agg(pl.min("rank"), is_slot=is_slot)
        uses = self.uses_of(phrases).join(strongest, on="key", maintain_order="left")
        starts, lengths = uses["at"].to_numpy(), uses["n"].to_numpy()
        uses = uses.with_row_index("use").select(
            *("use", "rank", "is_slot", "is_least"),
            clue="key",
            first=self.words["start"].gather(starts),
            last=self.words["end"].gather(starts + lengths - 1),
        )
        at = pl.Series("at", spread(starts, lengths), pl.UInt32)
        return uses[np.arange(uses.height).repeat(lengths)].hstack([at, *self.words[at]])

    def _replace(self, blamed: pl.DataFrame) -> pl.DataFrame:
        """Put a stand-in in the place of each run of `blamed` words (at, first, last, ...)."""
        is_cut, is_linked = pl.col("is_cut"), pl.col("is_linked")
        words = self.words.with_columns(is_cut=self._marked(blamed["at"].to_numpy()))
        for joins, link in ((pl.col("is_marked"), pl.col("is_glued")), (IS_STAND_IN, is_linked)):
            words = words.with_columns(is_cut=grown(words, is_cut, is_cut | joins, link))
        goes_on = words.select(is_cut & is_cut.shift(fill_value=False) & is_linked).to_series()
        heads = (words["is_cut"] & ~goes_on).arg_true()
        ends = words["end"].filter(words["is_cut"] & ~goes_on.shift(-1, fill_value=False))
        self.words = words.with_columns(
            pl.col("is_content", "is_marked") & ~is_cut,
            code=words["code"].clone().scatter(heads, STAND_IN_CODE),
            end=words["end"].clone().scatter(heads, ends),
        ).select(_KEPT).filter(~goes_on)  # fmt: skip
        run = heads.to_numpy().searchsorted(blamed["at"].to_numpy(), "right") - 1
        reasons = (
            blamed.with_columns(run=pl.Series(run))
            .sort("run", "rank", pl.col("clue").is_not_null(), "at", "first", "last")
            .filter(pl.col("run").ne_missing(pl.col("run").shift()))
        )
        return (
            reasons.hstack(words["row", "start"][heads].with_columns(ends)[reasons["run"]])
            .with_columns(
                first=pl.min_horizontal("first", "start"), last=pl.max_horizontal("last", "end")
            )
            .select(_STRUCK)
        )

    def _remove(self, rows: pl.DataFrame) -> pl.DataFrame:
        self.words = self.without(rows["row"]).words
        bounds = {"start": 0, "end": 2**31 - 1, "first": 0, "last": 2**31 - 1}
        lacking = {name: pl.lit(one, pl.Int32) for name, one in bounds.items() if name not in rows}
        return rows.with_columns(**lacking).select(_STRUCK)

    def _keys(self) -> np.ndarray:
        return self.of_word(pl.col("key")).to_numpy()

    def _marked(self, places: np.ndarray) -> pl.Series:
        return pl.Series(marked(self.words.height, places))


def _in_use(uses: pl.DataFrame, flag: str) -> pl.Series:
    """Whether any word of each one's use has the flag."""
    return pl.Series(in_run(uses[flag].to_numpy(), changes(uses["use"].to_numpy())) > 0)


def keyed(clues: pl.DataFrame) -> pl.DataFrame:
    """Stored clues (kind, phrase), with the `key` and the length `n` by which they are found."""
    kind, phrase, key = pl.col("kind"), pl.col("phrase"), pl.col("key")
    words = pl.when(kind == "template").then(phrase.str.split(" ")).otherwise(words_in(phrase))
    found = clues.hstack(keys_of(clues.select(words).to_series()))
    is_phrase = (kind == "name") & (pl.col("n") > 1)  # an author's whole name
    return found.with_columns(
        key=pl.when(kind == "template").then(key ^ pl.lit(_OF_TEMPLATE)).otherwise(key),
        kind=pl.when(is_phrase).then(pl.lit("phrase")).otherwise(kind),
    ).drop_nulls("key")
