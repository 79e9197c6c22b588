"""A batch of authors' sentences with each term as a number, made once and read by every bucket.

A term's *code* is its row in the batch's vocabulary, and its *place* is its row among the codes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..tasks.exchange import partition_files, read_mapped, write_mapped
from ..tasks.task import Task
from ..text.buffers import bytes_of, strings

SENTENCES_AT_ONCE = 65_536
VOCABULARY, SENTENCES, CODES = "vocabulary.arrow", "sentences.arrow", "codes.arrow"


@dataclass(frozen=True)
class CodedText:
    vocabulary: pa.Array
    codes: np.ndarray
    # author_id, doc_key, position, n_tokens, and its terms' `start` and `length`; by document
    sentences: pa.Table

    @classmethod
    def read(cls, task: Task) -> "CodedText":
        vocabulary, codes, sentences = (
            read_mapped(task.file(kind)) for kind in (VOCABULARY, CODES, SENTENCES)
        )
        return cls(vocabulary["term"].chunk(0), codes["code"].chunk(0).to_numpy(), sentences)

    def column(self, name: str) -> np.ndarray:
        return self.sentences[name].chunk(0).to_numpy()

    def spelling(self, places: np.ndarray, orders: np.ndarray) -> pa.Array:
        """Of the n-grams of those orders that start at those places."""
        codes = (
            pa.array(self.codes.take(places + step, mode="clip"), mask=orders <= step)
            for step in range(orders.max(initial=1))
        )
        terms = map(self.vocabulary.take, codes)
        space = pa.scalar(" ", self.vocabulary.type)
        return pc.binary_join_element_wise(*terms, space, null_handling="skip")


def encode(task: Task) -> None:
    keys, terms = zip(*_split(task), strict=True)
    coded = pa.chunked_array(terms).unify_dictionaries()
    length = pl.col("length").cast(pl.Int64)
    sentences = pl.concat(keys).with_columns(start=length.cum_sum() - length)
    codes = pa.concat_arrays([chunk.indices for chunk in coded.chunks])
    vocabulary = pc.ascii_rtrim(coded.chunk(0).dictionary, " ")
    write_mapped(pa.table({"term": vocabulary}), task.file(VOCABULARY))
    write_mapped(sentences.sort("doc_key", "position").to_arrow(), task.file(SENTENCES))
    write_mapped(pa.table({"code": codes}), task.file(CODES))


def _split(task: Task) -> Iterator[tuple[pl.DataFrame, pa.DictionaryArray]]:
    for path in partition_files(task.folder / "batches", "batch", task.number):
        for rows in pq.ParquetFile(path).iter_batches(SENTENCES_AT_ONCE, use_threads=False):
            utf8, sentence_bounds = bytes_of(rows["terms"].cast(pa.large_string()))
            bounds = np.r_[0, np.flatnonzero(utf8 == ord(" ")) + 1]
            lengths = np.diff(bounds.searchsorted(sentence_bounds)).astype(np.int32)
            keys = pl.DataFrame(rows.drop_columns("terms")).with_columns(length=lengths)
            yield keys, strings(utf8, bounds).dictionary_encode()
