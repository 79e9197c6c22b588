"""The settings of embedding, attribution and verification."""

from functools import partial
from typing import Annotated, TypedDict, TypeVar, cast

from ..errors import BlackgramError
from . import Setting, rule
from .etl import ReadSettings
from .exploration import DeltaSettings
from .training import OnDevice, Typography

STRANGER_PRIOR, EVEN_ODDS = 0.25, 0.5
NGRAMS_HELP = "Let n-grams of letters and words count too, with their names and topics."
NGRAMS_UNSET = "masked text only"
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
    ngrams: Annotated[bool | None, _method(NGRAMS_HELP, unset=NGRAMS_UNSET)]
    closed_set: Annotated[bool, Setting("One of the known authors surely wrote each text.", False)]
    open_set: Annotated[
        bool | None, _method('Allow the answer "none of them".', unset="on, except with --pan")
    ]
    stranger_prior: Annotated[
        float,
        _method('The chance of "none of them" beforehand.', STRANGER_PRIOR, 0.001, 0.999, "0..1"),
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
    ngrams: Annotated[bool | None, _method(NGRAMS_HELP, unset=NGRAMS_UNSET)]


Classifying = TypeVar("Classifying", bound=ClassifierSettings)


def with_its_set(settings: Classifying, is_usually_open: bool) -> Classifying:
    """Where `open_set` says for certain whether "none of them" is an answer."""
    if settings["open_set"] and settings["closed_set"]:
        raise BlackgramError("--open-set and --closed-set contradict each other.\nLeave one out.")
    is_open = is_usually_open if settings["open_set"] is None else settings["open_set"]
    is_open &= not settings["closed_set"]
    if not is_open and settings["stranger_prior"] not in (STRANGER_PRIOR, EVEN_ODDS):
        raise BlackgramError(
            '--stranger-prior is the chance of "none of them", and the set is closed.\n'
            "Leave it out, or ask for --open-set."
        )
    return cast(Classifying, {**settings, "open_set": is_open, "closed_set": not is_open})


@rule(AttributeSettings)
def _windows_roll(settings: AttributeSettings) -> None:
    if settings["window"] is not None and not settings["rolling"]:
        raise BlackgramError("--window is for answers along a text.\nAdd --rolling.")
