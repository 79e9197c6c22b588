"""Finding give-aways in a text, round by round. Each round reads what the rounds before have left.

A *clue* is a phrase or a name, with a `rank`: the lower, the stronger. Clues that overlap or touch
make one *span*, which has the strongest one's rank.
"""

from dataclasses import dataclass

import polars as pl

from ..text.phrases import in_documents, phrases, vocabulary_of
from ..text.words import Lexicon, words_of
from .names import name_places

NAME_RANK = 0
# A short sentence with its author's name is a byline or a sign-off if it opens or ends a document,
# or has no full stop. A longer one must do both.
SIGN_OFF_WORDS, BYLINE_WORDS = 4, 25


@dataclass
class Text:
    sentences: pl.DataFrame  # author_id, doc, position, n_tokens, spaced_tokens, terms, labels
    words: pl.DataFrame  # those that are left; `row` is their sentence's
    vocabulary: pl.DataFrame

    @classmethod
    def of(cls, sentences: pl.DataFrame, lexicon: Lexicon) -> "Text":
        """`labels` are the names that a sentence's document was filed under."""
        words = words_of(
            sentences.select("author_id", "doc", text="spaced_tokens"), lexicon.function_words
        )
        signers = sentences.unique("doc").select("doc", label="labels").explode("label")
        is_name = pl.repeat(False, words.height, eager=True)
        is_name.scatter(name_places(words, signers, lexicon), True)
        kept = words.select(
            "author_id", "doc", "row", "token", "place", "key", "is_content", is_name=is_name
        )
        return cls(sentences, kept, vocabulary_of(words))

    def find(self, clues: pl.DataFrame) -> pl.DataFrame:
        """Where `clues` (author_id, key, n, rank) start, as rows `at` of the words left."""
        found = [
            starts.filter("is_telling", pl.col("key").is_in(clues["key"].implode())).join(
                clues.filter(n=n), on=["author_id", "key"]
            )
            for n, starts in phrases(self.words, clues["n"].to_numpy().max(initial=1))
        ]
        return pl.concat(found).sort("at", "n")

    def cut(self, found: pl.DataFrame, is_first: bool) -> pl.DataFrame:
        """Take the names and the `found` clues out of the words. Returns their spans."""
        at = pl.col("at")
        named = self.words.select(at=pl.col("is_name").arg_true(), rank=pl.lit(NAME_RANK, pl.Int64))
        covered = found.select(at=pl.int_ranges(at, at + pl.col("n"), dtype=pl.UInt32), rank="rank")
        ranks = (
            pl.concat([named, covered.explode("at").drop_nulls()]).group_by("at").min().sort("at")
        )
        spans = self._spans(ranks.hstack(self.words[ranks["at"]]), is_first)
        self._remove(spans)
        name = (
            pl.col("terms").str.split(" ").list.slice("first", pl.col("last") - pl.col("first") + 1)
        )
        return spans.select(
            "author_id",
            "doc",
            "position",
            "n_tokens",
            "start",
            "n",
            "rank",
            ngram=name.list.join(" "),
        )

    def _spans(self, covered: pl.DataFrame, is_first: bool) -> pl.DataFrame:
        token, place = pl.col("token"), pl.col("place")
        starts_run = (pl.col("row") != pl.col("row").shift()) | (pl.col("at").diff() != 1)
        follows_gap = (place.diff() > 1) & ~starts_run
        is_telling = pl.col("is_content") | pl.col("is_name") | follows_gap
        runs = (
            covered.with_columns(run=starts_run.fill_null(True).cum_sum(), is_telling=is_telling)
            .group_by("run", maintain_order=True)
            .agg(
                pl.first("row"),
                pl.min("rank"),
                n_words=pl.len(),
                has_name=pl.col("is_name").any(),
                is_telling=pl.col("is_telling").any(),
                first=token.min(),
                last=token.max(),
            )
            .filter("is_telling")  # else it is the end of a phrase that began in another sentence
        )
        sentences = self.sentences.with_columns(
            is_outer=(pl.col("position") == 0) | pl.col("doc").is_last_distinct()
        )
        lengths = self.words["row"].rle().struct.unnest().select(row="value", length="len")
        length, has_stop = pl.col("length"), pl.col("terms").str.contains(r"\p{STerm}\P{L}*$")
        is_byline = (length <= SIGN_OFF_WORDS) & (pl.col("is_outer") | ~has_stop)
        is_byline |= (length <= BYLINE_WORDS) & pl.col("is_outer") & ~has_stop
        # What later rounds find is too weak to be a sign-off, and takes no more than itself.
        is_whole = pl.col("has_name") & is_byline | (2 * pl.col("n_words") >= length) & is_first
        return (
            runs.hstack(sentences[runs["row"]])
            .join(lengths, on="row", maintain_order="left")
            .with_columns(
                start=pl.when(is_whole).then(0).otherwise("first"),
                end=pl.when(is_whole).then(pl.col("n_tokens") - 1).otherwise("last"),
            )
            .with_columns(n=pl.col("end") - pl.col("start") + 1)
        )

    def _remove(self, spans: pl.DataFrame) -> None:
        def places(frame: pl.DataFrame, token: str) -> pl.Series:
            return frame["row"].cast(pl.Int64) * 2**32 + frame[token]

        ordered = places(self.words, "token")
        first = ordered.search_sorted(places(spans, "start"), "left")
        beyond = ordered.search_sorted(places(spans, "end"), "right")
        gone = pl.int_ranges(first, beyond, eager=True).explode().drop_nulls()
        self.words = self.words.filter(
            pl.repeat(True, len(ordered), eager=True).scatter(gone, False)
        )

    def recurring(self, longest: int, least_documents: int, coverage: float) -> pl.DataFrame:
        """Each author's phrases that are in enough of their documents: author_id, key, n, n_own."""
        share = (pl.col("doc").n_unique() * coverage).ceil().clip(least_documents)
        least = self.sentences.group_by("author_id").agg(least=share)
        may_recur, found = pl.repeat(True, self.words.height, eager=True), []
        for n, starts in phrases(self.words, longest):
            tried = starts.filter(may_recur & starts["fits"])
            counts = in_documents(tried).filter(pl.col("n_own") >= least_documents)
            counts = counts.join(least, on="author_id").filter(pl.col("n_own") >= pl.col("least"))
            recurrent = tried.join(counts, on=["author_id", "key"])
            telling = recurrent.filter("is_telling").unique(["author_id", "key"])
            found.append(telling.select("author_id", "key", "n_own", n=n))
            # A phrase can recur only if both of the shorter ones in it do.
            recurs = pl.repeat(False, self.words.height, eager=True).scatter(recurrent["at"], True)
            may_recur = recurs & recurs.shift(-1, fill_value=False)
        return pl.concat(found)

    def holding(self, wanted: pl.DataFrame) -> pl.DataFrame:
        """How many documents hold each of some phrases (key, n): key, n_documents."""
        return pl.concat(
            starts.filter("fits", pl.col("key").is_in(wanted.filter(n=n)["key"].implode()))
            .group_by("key")
            .agg(n_documents=pl.col("doc").n_unique())
            for n, starts in phrases(self.words, wanted["n"].to_numpy().max(initial=1))
        )
