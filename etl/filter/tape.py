"""Each author's documents laid end to end in a seeded order, and read in a circle.

An author's share of a bucket is the next stretch of their tape. Once it has all been placed,
reading on from the start tops up later buckets with documents already used.
"""

import polars as pl


class Tape:
    def __init__(self, documents: pl.DataFrame, sizes: pl.DataFrame) -> None:
        """`documents` has author_id, doc_key, n_sentences and n_tokens, in the tape's order.

        `sizes` is sorted by doc_key, and lists the tokens of each document's sentences as `sizes`.
        """
        self._sizes = sizes
        self.documents = documents.with_columns(
            token_end=pl.col("n_tokens").cast(pl.Int64).cum_sum(),
            sentence_end=pl.col("n_sentences").cast(pl.Int64).cum_sum(),
        )
        self.authors = self.documents.group_by("author_id", maintain_order=True).agg(
            total=pl.col("n_tokens").cast(pl.Int64).sum(),
            total_sentences=pl.col("n_sentences").cast(pl.Int64).sum(),
            first_token=(pl.col("token_end") - pl.col("n_tokens")).first(),
            first_sentence=(pl.col("sentence_end") - pl.col("n_sentences")).first(),
        )

    def without(self, doc_keys: list[int]) -> "Tape":
        return Tape(self.documents.filter(~pl.col("doc_key").is_in(doc_keys)), self._sizes)

    def unread_documents(self, author_id: int, taken: int) -> pl.DataFrame:
        start = pl.col("token_end") - pl.col("n_tokens")
        return self.documents.filter(author_id=author_id).filter(start - start.min() >= taken)

    def stops(self, reads: pl.DataFrame) -> pl.DataFrame:
        """The sentence ends at which each read could stop, about `reach` tokens further on.

        A read has the columns of `authors`, and how many tokens and sentences are `taken` and
        `sentences_taken` so far. A stop adds `size`, `n_sentences` and `between_documents`.
        """
        last = pl.col("taken") + pl.min_horizontal("reach", "total") - 1
        reads = reads.with_columns(
            lap=last // pl.col("total"), token=pl.col("first_token") + last % pl.col("total")
        )
        reached = self.documents[self.documents["token_end"].search_sorted(reads["token"], "right")]
        sizes = self._sizes["sizes"][self._sizes["doc_key"].search_sorted(reached["doc_key"])]
        before = pl.col("lap") * pl.col("total") - pl.col("first_token") - pl.col("taken")
        sentences_before = (
            pl.col("lap") * pl.col("total_sentences")
            - pl.col("first_sentence")
            - pl.col("sentences_taken")
        )
        return (
            reads.hstack(reached.drop("author_id"))
            .with_columns(sizes.cast(pl.List(pl.Int64)))
            .with_columns(
                tokens_in=pl.concat_list(0, "sizes").list.eval(pl.element().cum_sum()),
                sentences_in=pl.int_ranges(pl.col("n_sentences") + 1),
            )
            .drop("sizes")
            .explode("tokens_in", "sentences_in")
            .with_columns(
                size=before + pl.col("token_end") - pl.col("n_tokens") + pl.col("tokens_in"),
                n_sentences=sentences_before
                + pl.col("sentence_end")
                - pl.col("n_sentences")
                + pl.col("sentences_in"),
                between_documents=pl.col("sentences_in") % pl.col("n_sentences") == 0,
            )
            .filter(pl.col("size").is_between(1, "total"))
        )

    def placements(self, shares: pl.DataFrame) -> pl.DataFrame:
        """Shares, each `n_sentences` on from `sentences_taken`, as runs within documents."""
        total, first = pl.col("total_sentences"), pl.col("first_sentence")
        start = pl.col("sentences_taken") % total
        stop = start + pl.col("n_sentences")
        shares = shares.join(self.authors, on="author_id")
        up_to_the_end = {"start": first + start, "stop": first + pl.min_horizontal(stop, total)}
        from_the_start = {"start": first, "stop": first + stop - total}
        stretches = pl.concat(
            shares.select("bucket", "author_id", **part) for part in (up_to_the_end, from_the_start)
        ).filter(pl.col("start") < pl.col("stop"))
        ends = self.documents["sentence_end"]
        runs = stretches.with_columns(
            document=pl.int_ranges(
                ends.search_sorted(stretches["start"], "right"),
                ends.search_sorted(stretches["stop"], "left") + 1,
            )
        ).explode("document")
        doc_start = pl.col("sentence_end") - pl.col("n_sentences")
        return runs.hstack(self.documents.drop("author_id")[runs["document"]]).select(
            "bucket",
            "author_id",
            "doc_key",
            first_position=(pl.col("start") - doc_start).clip(0).cast(pl.Int32),
            last_position=(pl.min_horizontal("stop", "sentence_end") - doc_start - 1).cast(
                pl.Int32
            ),
        )
