"""A bucket's sentences as numbered n-grams, so that the SQL counts integers.

An n-gram's id is `8 * place + n`, where `place` is that of its first occurrence in the token
stream. So an id also tells the n-gram's order and its spelling.
"""

import polars as pl

ORDERS = 8


def token_stream(sentences: pl.DataFrame) -> pl.DataFrame:
    """A row per token of `sentences`, which has author_id and terms, joined by spaces."""
    return (
        sentences.with_row_index("sentence_id")
        .select("author_id", "sentence_id", term=pl.col("terms").str.split(" "))
        .explode("term")
    )


def number_ngrams(stream: pl.DataFrame, min_n: int, max_n: int, least_count: int) -> pl.DataFrame:
    """A row per occurrence: ngram_id, author_id, sentence_id.

    Unless `least_count` is 1, n-grams that occur once in the whole stream are left out.
    """
    codes = stream["term"].cast(pl.Categorical(pl.Categories.random())).to_physical()
    n_places, n_codes = stream.height, codes.to_numpy().max().item() + 1
    wide_enough = pl.UInt64 if n_places * n_codes * n_places < 2**64 else pl.Int128
    tokens = stream.select(
        place=pl.int_range(pl.len(), dtype=pl.UInt32),
        code=codes,
        goes_on=pl.col("sentence_id") == pl.col("sentence_id").shift(-1),
    )
    shorter = pl.col("shorter")  # the first place of the (n - 1)-gram that starts here
    first_places = pl.zeros(n_places, pl.UInt32, eager=True)
    occurrences = []
    for n in range(1, max_n + 1):
        # An n-gram can repeat only if both of the shorter ones in it do.
        may_repeat = pl.col("goes_on") & shorter.is_not_null() & shorter.shift(-1).is_not_null()
        spelled = (
            tokens.with_columns(pl.col("code").shift(1 - n), shorter=first_places)
            .filter(may_repeat | (n == 1))
            .select(key=shorter.cast(wide_enough) * n_codes + pl.col("code"), place="place")
        )
        found = _first_places(spelled, n_places, least_count)
        if n < max_n:
            unknown = pl.repeat(None, n_places, dtype=pl.UInt32, eager=True)
            first_places = unknown.scatter(found["place"], found["first"])
        if n >= min_n:
            owners = stream.select("author_id", "sentence_id")[found["place"]]
            occurrences.append(owners.with_columns(ngram_id=found["first"] * ORDERS + n))
    return pl.concat(occurrences)


def _first_places(spelled: pl.DataFrame, n_places: int, least_count: int) -> pl.DataFrame:
    """For each place, the first one with the same key. Sorting one integer beats hashing."""
    packed = (spelled["key"] * n_places + spelled["place"]).sort()
    keys = packed // n_places
    starts = pl.col("starts")
    return (
        pl.DataFrame({"place": (packed - keys * n_places).cast(pl.UInt32)})
        .with_columns(starts=keys.ne_missing(keys.shift(1)))
        .filter(~(starts & starts.shift(-1, fill_value=True)) | (least_count == 1))
        .select("place", first=pl.when(starts).then("place").forward_fill())
    )


def spelling(stream: pl.DataFrame, ngram_ids: pl.Series, max_n: int) -> pl.Series:
    place, n = pl.col("id") // ORDERS, pl.col("id") % ORDERS
    places = pl.DataFrame({"id": ngram_ids}).select(
        pl.when(n > step).then(place + step).alias(str(step)) for step in range(max_n)
    )
    terms = [stream["term"].gather(column).alias(column.name) for column in places]
    return pl.select(pl.concat_str(terms, separator=" ", ignore_nulls=True)).to_series()
