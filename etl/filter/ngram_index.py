"""An inverted index of sentences' n-grams, so that the SQL counts integers and not strings.

An n-gram's id is `ID_SPAN * place + n`, where `place` is that of its first occurrence in the
token stream. So an id also tells the n-gram's order and its spelling.
"""

from collections.abc import Iterator

import polars as pl
import pyarrow as pa

ID_SPAN = 8  # above the longest n-gram, and a power of two so that dividing by it is quick


class NgramIndex:
    def __init__(self, sentences: pl.DataFrame, orders: list[int], *, keep_singles: bool) -> None:
        """`sentences` has terms, joined by spaces, and is sorted by its author_id.

        `table` has a row per n-gram: ngram_id, and `uses`, which lists for each author_id the
        sentence of every occurrence, by its row number. Singles are n-grams that occur once.
        """
        self._max_n = max(orders)
        self._stream = (
            sentences.with_row_index("sentence_id")
            .select("author_id", "sentence_id", term=pl.col("terms").str.split(" "))
            .explode("term")
        )
        self.table = pa.concat_tables(
            self._grouped(n, occurrences)
            for n, occurrences in enumerate(self._occurrences(keep_singles), 1)
            if n in orders
        )

    def spelling(self, ngram_ids: pl.Series) -> pl.Series:
        place, n = pl.col("id") // ID_SPAN, pl.col("id") % ID_SPAN
        places = pl.DataFrame({"id": ngram_ids}).select(
            pl.when(n > step).then(place + step).alias(str(step)) for step in range(self._max_n)
        )
        terms = [self._stream["term"].gather(column).alias(column.name) for column in places]
        return pl.select(pl.concat_str(terms, separator=" ", ignore_nulls=True)).to_series()

    def _occurrences(self, keep_singles: bool) -> Iterator[pl.DataFrame]:
        """For each order, the n-grams' places, those of one n-gram together: `starts` the first."""
        codes = self._stream["term"].cast(pl.Categorical(pl.Categories.random())).to_physical()
        n_places, n_codes = codes.len(), codes.to_numpy().max().item() + 1
        wide_enough = pl.UInt64 if (n_places + 1) * n_codes * n_places < 2**64 else pl.Int128
        places = pl.int_range(n_places, dtype=pl.UInt32, eager=True)
        sentence_ids = self._stream["sentence_id"]
        goes_on = sentence_ids.eq_missing(sentence_ids.shift(-1))
        # Sorting one integer that holds both the n-gram and its place beats any hash table.
        packed = codes.cast(wide_enough) * n_places + places
        last_terms = packed
        for n in range(1, self._max_n + 1):
            found = _sorted_places(packed, n_places, keep_singles)
            yield found
            if n == self._max_n:
                break
            numbers = pl.zeros(n_places, pl.UInt32, eager=True)
            numbers = numbers.scatter(found["place"], found["starts"].cum_sum())
            # An n-gram can repeat only if both of the shorter ones in it do.
            is_indexed = numbers > 0
            may_repeat = goes_on & is_indexed & is_indexed.shift(-1, fill_value=False)
            shorter = numbers.filter(may_repeat).cast(wide_enough)
            ending = last_terms.shift(-n).filter(may_repeat) - n
            packed = shorter * (n_codes * n_places) + ending

    def _grouped(self, n: int, occurrences: pl.DataFrame) -> pa.Table:
        authors = self._stream["author_id"].gather(occurrences["place"])
        sentence_ids = self._stream["sentence_id"].gather(occurrences["place"])
        starts_use = occurrences["starts"] | authors.ne_missing(authors.shift(1))
        uses = pa.StructArray.from_arrays(
            [_array(authors.filter(starts_use)), _lists(starts_use, _array(sentence_ids))],
            ["author_id", "sentence_ids"],
        )
        ngram_ids = occurrences["place"].filter(occurrences["starts"]) * ID_SPAN + n
        by_ngram = _lists(occurrences["starts"].filter(starts_use), uses)
        return pa.table({"ngram_id": _array(ngram_ids), "uses": by_ngram})


def _sorted_places(packed: pl.Series, n_places: int, keep_singles: bool) -> pl.DataFrame:
    packed = packed.sort()
    keys = packed // n_places
    starts = keys.ne_missing(keys.shift(1))
    found = pl.DataFrame({"place": (packed - keys * n_places).cast(pl.UInt32), "starts": starts})
    return found if keep_singles else found.filter(~(starts & starts.shift(-1, fill_value=True)))


def _lists(starts: pl.Series, values: pa.Array) -> pa.ListArray:
    """The values cut into lists where `starts` is true, with no copy."""
    bounds = starts.arg_true().extend_constant(starts.len(), 1)
    return pa.ListArray.from_arrays(_array(bounds.cast(pl.Int32)), values)


def _array(series: pl.Series) -> pa.Array:
    return series.rechunk().to_arrow()
