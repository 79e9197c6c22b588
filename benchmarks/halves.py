"""The corpora of the hard cases, each as a tuning half and a test half with different authors.

CORPORA is a folder with essays, reddit, reuters-c50 and novels as .parquet files, and with the
validation and unseen sets of news/ and blogs/.
"""

import polars as pl

NTH = pl.int_range(pl.len()).over("author")
NAMES = ("essays", "reuters", "blogs", "news", "reddit", "novels")
_FILES = {
    "blogs": ("blogs/validation", "blogs/unseen/blogs-1"),
    "news": ("news/validation", "news/unseen"),
    "reuters": "reuters-c50",
}


def half(corpora, name, is_test):
    """doc_id, author, text, kind, and a `topic` that the known and unknown texts must not share."""
    files = _FILES.get(name, name)
    if isinstance(files, tuple):
        rows = pl.read_parquet(corpora / f"{files[is_test]}.parquet")
    else:
        rows = pl.read_parquet(corpora / f"{files}.parquet")
        rows = rows.filter(pl.col("author").rank("dense") % 2 == int(is_test))
    topic = {
        "essays": pl.col("doc_id").str.extract(r"^([^_]+_[^_]+)"),  # the paper that it is cut from
        "news": pl.col("topic"),
        "reddit": pl.col("topic"),
    }
    kind = pl.col("kind") if name == "essays" else pl.lit("own")
    return rows.select("doc_id", "author", "text", kind=kind, topic=topic.get(name, "doc_id"))


def excerpts(rows, lengths, n_each, rng):
    """Of each text. An excerpt's length is drawn from `lengths`."""
    repeated = pl.concat([rows] * n_each)
    texts = []
    for text in repeated["text"]:
        length = rng.choice(lengths)
        start = rng.integers(len(text) - length)
        texts.append(text[start : start + length])
    doc_id = pl.format("{}#{}", "doc_id", pl.int_range(pl.len()))
    return repeated.with_columns(doc_id=doc_id, text=pl.Series(texts))
