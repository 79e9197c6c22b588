"""A ladder of lengths, so that a text is measured only against passages as long as itself.

Beside long texts any two short ones are alike, since they lack the same words. So are any two long
ones beside short texts.
"""

import numpy as np
import polars as pl

RUNGS = np.round(2 ** np.arange(2, 15.5, 0.5)).astype(np.int64)  # from 4 to 32,768 characters
LONGEST = RUNGS * 2**0.25  # on each rung, which is halfway to the next
REACHING = 3 / 4  # did better than a half on the training problems of PAN 2014 and 2015
MOST_PASSAGES = 12  # of a text


def rung_of(lengths: np.ndarray | pl.Series) -> np.ndarray:
    """The place in RUNGS of the nearest one."""
    return np.searchsorted(LONGEST[:-1], np.asarray(lengths))


def top_rung(lengths: pl.Series, fewest: int, ample: int) -> int:
    """The highest that most of the lengths reach: at least `fewest`, and `ample` will do."""
    return int(np.sort(rung_of(lengths))[-np.clip(int(REACHING * len(lengths)), fewest, ample)])


def cut(rows: pl.DataFrame, rung: int, most: int = 1) -> pl.DataFrame:
    """A row whose text is above the rung comes once for each of some passages that are on it."""
    size = RUNGS[rung]

    def parts(text: str) -> list[str]:
        if len(text) <= LONGEST[rung]:
            return [text]
        count = min(int(np.ceil(len(text) / LONGEST[rung])), most)
        # The middles of equal parts, since openings are often formulas.
        starts = (np.arange(count) + 0.5) * len(text) / count - size / 2
        return [text[at : at + size] for at in starts.clip(0, len(text) - size).astype(int)]

    texts = pl.Series(list(map(parts, rows["text"])), dtype=pl.List(pl.String))
    return rows.with_columns(text=texts).explode("text")
