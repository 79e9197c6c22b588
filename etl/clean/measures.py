"""The figures of one version of a corpus's text, which is in the temporary table `judged`."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import recall_score
from sklearn.preprocessing import StandardScaler

from ... import sql
from ...progress import Progress
from ...sql import Connection
from ..text.words import Lexicon, words_of
from .attack import Attack
from .names import signed_documents
from .worst_phrases import worst_phrases

CHARACTERS_AT_ONCE = 5_000_000
STYLE_RIDGE = 300.0


def measure(
    connection: Connection, version: str, lexicon: Lexicon, top: int, progress: Progress
) -> tuple[dict[str, Any], list[pl.DataFrame]]:
    """A row of the view `leaks`, and each panel's worst phrases."""
    totals = _totals(connection, lexicon)
    by_author, phrases = [], []
    panels = sql.frame(connection, "clean/leaks/panels")["panel"]
    for panel in panels:
        progress(f"Measuring {version}", panel, len(panels))
        documents = sql.frame(connection, "clean/leaks/panel", panel=panel)
        texts = documents.drop_nulls("text")
        words = words_of(texts.select("doc", "author_id", "text"), lexicon.function_words)
        attack = Attack.on(words, documents, pl.col("text").is_not_null())
        shares = attack.named().join(
            attack.named(1).select("author_id", one="named"), on="author_id"
        )
        by_author.append(
            shares.with_columns(style=pl.lit(_style_accuracy(texts, words), pl.Float64))
        )
        totals["n_tested"] += attack.tested.height
        phrases.append(worst_phrases(attack, words, texts, top))
    figures = dict.fromkeys(("one_phrase", "ten_phrases", "chance", "style")) | {"n_authors": 0}
    if by_author:
        means = {"one_phrase": "one", "ten_phrases": "named", "chance": "chance", "style": "style"}
        summed = pl.concat(by_author).select(
            n_authors=pl.len(), **{k: pl.mean(v) for k, v in means.items()}
        )
        figures = summed.row(0, named=True)
    return totals | figures, phrases


def _totals(connection: Connection, lexicon: Lexicon) -> dict[str, Any]:
    """Over every document, not only the sample."""
    n_words = n_signed = n_documents = 0
    for bounds in sql.rows(connection, "clean/leaks/batches", batch_characters=CHARACTERS_AT_ONCE):
        texts = sql.frame(connection, "clean/leaks/batch", **bounds)
        words = words_of(texts.select("doc", "text"), lexicon.function_words)
        is_named = pl.col("doc").is_in(signed_documents(texts, words, lexicon).implode())
        n_signed += texts.filter(pl.col("has_address") | is_named).height
        n_words += words.height - int(words["is_mark"].sum())
        n_documents += texts.height
    return {"n_words": n_words, "name_left": n_signed / max(n_documents, 1), "n_tested": 0}


def _style_accuracy(texts: pl.DataFrame, words: pl.DataFrame) -> float | None:
    """Of a classifier that sees only function words and punctuation, averaged over authors."""
    marks = texts.select("doc", word=pl.col("text").str.extract_all(r"[\p{P}--*#]")).explode("word")
    seen = pl.concat(
        [words.filter(~pl.col("is_content")).select("doc", "word"), marks.drop_nulls()]
    )
    counts = (
        seen.group_by("doc", "word").len().join(texts.select("doc").with_row_index("row"), on="doc")
    )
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
