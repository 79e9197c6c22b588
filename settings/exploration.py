"""The settings of Delta, of Zeta and of the concordance."""

from functools import partial
from typing import Annotated, Literal, TypedDict

from . import Setting
from .etl import ReadSettings
from .training import Typography

Distance = Literal["burrows", "eder", "cosine"]
_delta = partial(Setting, panel="Delta")


class DeltaSettings(TypedDict, total=False):
    mfw: Annotated[int, _delta("How many of the most frequent words to compare.", 500, 2, 20_000)]
    culling: Annotated[
        float, _delta("Percent of the texts that a word must be in.", 0, 0, 100, "0..100")
    ]
    distance: Annotated[Distance, _delta("The kind of Delta.", "cosine")]


class ExploreSettings(DeltaSettings, Typography, ReadSettings, total=False):
    pass


class ZetaSettings(Typography, ReadSettings, total=False):
    segment_words: Annotated[int, Setting("Words in each segment.", 2000, 10)]
    top: Annotated[int, Setting("Preferred words to list, and as many avoided ones.", 20, 1)]


class ConcordanceSettings(ReadSettings, total=False):
    corpus: Annotated[
        str | None, Setting("The stored corpus, if no source is given.", unset="reference")
    ]
    limit: Annotated[
        int | None, Setting("Most lines to show.", None, 0, unset="20 in a table, else all")
    ]
