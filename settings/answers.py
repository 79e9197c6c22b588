"""The settings of embedding, attribution and verification."""

from typing import Annotated

from ..errors import BlackgramError
from . import Setting, rule
from .etl import ReadSettings
from .training import OnDevice, Typography

EVEN_ODDS = 0.5


class EmbedSettings(ReadSettings, OnDevice, total=False):
    lang: Annotated[
        str | None, Setting("The texts' language.", metavar="CODE", unset="the model's")
    ]


class GroupedTexts(EmbedSettings, total=False):
    group_by: Annotated[
        str | None,
        Setting("Never test a text against one with its value, as of a work.", metavar="COLUMN"),
    ]


class ClassifierSettings(OnDevice, Typography, total=False):
    ngrams: Annotated[
        bool | None,
        Setting(
            "Join n-grams of characters, words and shapes.",
            unset="unless MODEL is char-ngrams or cosine-delta",
        ),
    ]
    open_set: Annotated[bool, Setting('Allow the answer "none of them".', False)]
    stranger_prior: Annotated[
        float,
        Setting(
            "With --open-set, its chance before a text is read.", EVEN_ODDS, 0.001, 0.999, "0..1"
        ),
    ]


class AttributeSettings(ClassifierSettings, GroupedTexts, total=False):
    top: Annotated[
        int | None, Setting("Authors for each text.", None, 1, unset="3 in a table, else all")
    ]
    unknown_where: Annotated[
        str | None, Setting("Selects unknown rows, as --where does known ones.", metavar="SQL")
    ]


class VerifySettings(GroupedTexts, Typography, total=False):
    abstain: Annotated[
        float,
        Setting("Answer 0.5 for a value that is within this margin of 0.5.", 0, 0, 0.5, "MARGIN"),
    ]


@rule(ClassifierSettings)
def _strangers_are_allowed(settings: ClassifierSettings) -> None:
    if not settings["open_set"] and settings["stranger_prior"] != EVEN_ODDS:
        raise BlackgramError(
            '--stranger-prior is the chance of "none of them", which is not allowed yet.\n'
            "Add --open-set."
        )
