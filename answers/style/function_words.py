"""The words that say nothing of a subject, in whatever language the texts are."""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import polars as pl

# Set by judgement. English and Dutch lists cover half of a text, and the Latin one a quarter.
LEAST_COVER = 0.25
FEWEST_WORDS = 150
MOSTLY_CAPITALS = 0.8
_MORE = {
    "en": "albeit amid amidst aye despite gonna got hath having like nay oh ok okay ought "
    "said says shall thee theirs thine thou thy til till unlike unto whilst ye yeah yes"
}

# Nouns that those lists have for being common in the news.
_LESS = {
    "it": "ansa casa citta città consiglio cortesia futuro governo gruppo lavoro miliardi milioni "
    "ministro mondo nazionale paese persone piedi press registrazione scola titolo uomo vita",
    "pt": "apoio área caminho conselho estado grupo povo sistema valor",
}


@cache
def _lists() -> pl.DataFrame:
    """spaCy's stop words, read from its files since importing its languages takes seconds."""
    spec = find_spec("spacy")
    assert spec and spec.origin
    rows = []
    for path in sorted(Path(spec.origin).parent.glob("lang/*/stop_words.py")):
        more, less = (set(one.get(path.parent.name, "").split()) for one in (_MORE, _LESS))
        rows.append(
            (path.parent.name, list({*runpy.run_path(str(path))["STOP_WORDS"], *more} - less))
        )
    return pl.DataFrame(rows, ["lang", "word"], orient="row").explode("word").unique()


def function_words(words: pl.DataFrame) -> pl.Series:
    """Of the texts whose every `word` is listed, in lower case, with its `row` and `is_capital`.

    Where the language's list is short or missing, the most widespread words fill it up.
    """
    used = words.group_by("word").agg(
        pl.len(), spread=pl.col("row").n_unique(), capitals=pl.mean("is_capital")
    )
    covers = _lists().join(used, "word").group_by("lang").agg(pl.sum("len"))
    best = covers.top_k(1, by=["len", "lang"])
    listed = _lists().join(best, "lang", "semi")["word"]
    if len(listed) >= FEWEST_WORDS and best["len"].sum() >= LEAST_COVER * words.height:
        return listed
    common = used.filter(pl.col("capitals") < MOSTLY_CAPITALS, pl.col("spread") > 1)
    return pl.concat([listed, common.top_k(FEWEST_WORDS, by=["spread", "len", "word"])["word"]])
