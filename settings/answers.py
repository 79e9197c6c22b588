"""The settings of embedding, attribution and verification."""

from functools import partial
from typing import Annotated, TypedDict

from ..errors import BlackgramError
from . import Setting, rule
from .etl import ReadSettings
from .exploration import DeltaSettings
from .training import OnDevice, Typography

STRANGER_PRIOR, EVEN_ODDS = 0.25, 0.5
NGRAMS_HELP = "Join n-grams of characters, words and shapes."
_method = partial(Setting, panel="Method")


class EmbedSettings(ReadSettings, OnDevice, total=False):
    lang: Annotated[
        str | None, _method("The texts' language.", metavar="CODE", unset="the model's")
    ]


class GroupedTexts(EmbedSettings, total=False):
    group_by: Annotated[
        str | None,
        _method("Never test a text against one with its value, as of a work.", metavar="COLUMN"),
    ]


class CaseSettings(TypedDict, total=False):
    name: Annotated[
        str | None, Setting("Keep the texts and the answers in the database.", metavar="CASE")
    ]
    replace: Annotated[bool, Setting("Overwrite a case of this name.", False)]


class ClassifierSettings(OnDevice, Typography, total=False):
    ngrams: Annotated[
        bool | None, _method(NGRAMS_HELP, unset="but for char-ngrams and cosine-delta")
    ]
    open_set: Annotated[bool, Setting('Allow the answer "none of them".', False)]
    stranger_prior: Annotated[
        float,
        _method(
            "With --open-set, its chance before a text is read.",
            STRANGER_PRIOR,
            0.001,
            0.999,
            "0..1",
        ),
    ]


class AttributeSettings(CaseSettings, ClassifierSettings, GroupedTexts, DeltaSettings, total=False):
    top: Annotated[
        int | None, Setting("Authors for each text.", None, 1, unset="3 in a table, else all")
    ]
    unknown_where: Annotated[
        str | None, Setting("Selects unknown rows, as --where does known ones.", metavar="SQL")
    ]
    rolling: Annotated[
        bool, Setting("Answer for overlapping windows, and find changes of hand.", False)
    ]
    window: Annotated[
        int | None, _method("With --rolling, its characters.", None, 200, unset="2,000 to 6,000")
    ]


class VerifySettings(CaseSettings, GroupedTexts, Typography, total=False):
    known_where: Annotated[str | None, Setting("Selects the suspect's rows.", metavar="SQL")]
    unknown_where: Annotated[str | None, Setting("Selects the unknown row.", metavar="SQL")]
    abstain: Annotated[
        float,
        _method("Answer 0.5 for a value that is within this margin of 0.5.", 0, 0, 0.5, "MARGIN"),
    ]
    ngrams: Annotated[bool | None, _method(NGRAMS_HELP, unset="for masked-ngrams")]


@rule(ClassifierSettings)
def _strangers_are_allowed(settings: ClassifierSettings) -> None:
    if not settings["open_set"] and settings["stranger_prior"] not in (STRANGER_PRIOR, EVEN_ODDS):
        raise BlackgramError(
            '--stranger-prior is the chance of "none of them", which is not allowed yet.\n'
            "Add --open-set."
        )


@rule(AttributeSettings)
def _windows_roll(settings: AttributeSettings) -> None:
    if settings["window"] is not None and not settings["rolling"]:
        raise BlackgramError("--window is for answers along a text.\nAdd --rolling.")
