"""How much style a cleaning leaves: how well function words and punctuation tell authors apart."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import recall_score
from sklearn.preprocessing import StandardScaler

from .panel_words import PanelWords

STYLE_RIDGE = 300.0


def style_accuracy(texts: pl.DataFrame, words: PanelWords) -> float | None:
    """Averaged over authors."""
    marks = texts.select("doc", word=pl.col("text").str.extract_all(r"[\p{P}--*#]")).explode("word")
    is_function = ~words.vocabulary["is_content"].to_numpy()
    is_seen = is_function.take(words.codes)
    pairs, uses = np.unique(
        words.docs[is_seen].astype(np.int64) << 32 | words.codes[is_seen], return_counts=True
    )
    spelled = words.vocabulary["word"].gather(pairs.astype(np.uint32))
    counts = pl.concat(
        [
            pl.DataFrame({"doc": pairs >> 32, "word": spelled, "len": uses}),
            marks.drop_nulls().group_by("doc", "word").len(),
        ],
        how="vertical_relaxed",
    ).join(texts.select(pl.col("doc").cast(pl.Int64)).with_row_index("row"), on="doc")
    is_learned, authors = texts["is_learned"].to_numpy(), texts["author_id"].to_numpy()
    if counts.is_empty() or is_learned.all() or len(np.unique(authors[is_learned])) < 2:
        return None
    share = (pl.col("len") / pl.col("len").sum().over("doc")).sqrt()
    cells = counts.select(share, "row", pl.col("word").rank("dense") - 1)
    shape = texts.height, counts["word"].n_unique()
    shares = sparse.coo_matrix((cells["len"], (cells["row"], cells["word"])), shape).toarray()
    scores = StandardScaler().fit(shares[is_learned]).transform(shares)
    classifier = RidgeClassifier(STYLE_RIDGE, class_weight="balanced")
    guesses = classifier.fit(scores[is_learned], authors[is_learned]).predict(scores[~is_learned])
    tested = authors[~is_learned]
    return float(recall_score(tested, guesses, labels=np.unique(tested), average="macro"))
