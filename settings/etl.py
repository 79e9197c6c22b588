"""The settings of reading, ingesting, splitting, filtering and exporting."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal, TypedDict

from ..errors import BlackgramError
from . import Setting, declared, flag_of, resolved, rule, several
from .arms import ARMS, EXPORT_ARMS

Scope = Literal["corpus", "bucket", "author"]
Marks = Literal["word", "character"]

DEFAULT_CORPUS = "reference"
LONGEST_NGRAM = 5
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {"scope": "bucket", "min_count": 1, "max_df": 1.0},
    "clean": {
        "selector": "evidence",
        "cut": "span",
        "ratio": "auto",
        "max_n": 5,
        "drop_furniture": True,
        "drop_copies": True,
    },
}

# Only the paper's rule has these, so any of them asks for it.
BUCKET_SETTINGS = ("bucket_tokens", "bucket_authors", "variation", "min_n", "min_count", "max_df")
# A corpus keeps to the choice of these that it was given.
WHOSE_WORDS = ("join_authors", "drop_placeholders", "drop_quotes")

_reading = partial(Setting, panel="Reading")
_leaving = partial(Setting, panel="What is left out")
_repeats = partial(_leaving, unset="with --preset clean")
_text = partial(Setting, panel="Sentences and tokens")
_filter = partial(Setting, panel="Cleaning")
_paper = partial(Setting, panel="The paper's rule")
_distortion = partial(Setting, panel="Distorted arm")


class ReadSettings(TypedDict, total=False):
    """Where a source keeps its documents. A column left as None is found by its usual names."""

    author_column: Annotated[str | None, _reading("Column of authors.")]
    text_column: Annotated[str | None, _reading("Column of texts.")]
    id_column: Annotated[str | None, _reading("Column of documents' ids.")]
    author_pattern: Annotated[str | None, _reading("Finds the author in a path.", metavar="REGEX")]
    where: Annotated[str | None, _reading("Read only the rows that meet it.", metavar="SQL")]
    encoding: Annotated[str | None, _reading("Of text files.", unset="utf-8")]
    quoting: Annotated[bool, _reading("Quotes enclose CSV cells.", True)]
    join_authors: Annotated[
        bool | None,
        _reading("Ignore case and spacing in names.", unset="on, except for ids"),
    ]
    drop_placeholders: Annotated[
        bool | None,
        _leaving("Rows by nobody, such as anonymous.", unset="on"),
    ]
    drop_quotes: Annotated[
        bool | None,
        _leaving("Retweets, and lines quoted with >.", unset="on, except for code"),
    ]


def label_of(reading: ReadSettings) -> str:
    """What exports and messages call the author: the column that the user named."""
    return reading.get("author_column") or "author"


class TextSettings(TypedDict, total=False):
    """Stored with the corpus. One that moves sentences goes in `corpora/refresh` too."""

    lang: Annotated[str, _text("Language of the text.", "en", metavar="CODE")]
    lines: Annotated[
        Literal["auto", "breaks", "wrapped"],
        _text(
            "Whether a line break ends a sentence: auto, breaks or wrapped.", "auto", metavar="NAME"
        ),
    ]
    max_sentence_tokens: Annotated[int, _text("Longer sentences are cut.", 200, 1)]
    chunk_tokens: Annotated[int | None, _text("Tokens in a passage, if texts are cut.", None, 1)]
    keep_apostrophes: Annotated[
        bool,
        _text("Tell don't from don’t in n-grams.", False, formerly="keep_typography"),
    ]
    sentence_rules: Annotated[
        int,
        _text(
            "Version of the rules for sentence ends. Earlier releases had 1.",
            2,
            1,
            2,
            is_hidden=True,
        ),
    ]


class FallbackColumn(TypedDict, total=False):
    fallback_column: Annotated[str | None, _reading("Its value replaces a rare author.")]


class ApplySettings(ReadSettings, FallbackColumn):
    pass


class FallbackSettings(FallbackColumn, total=False):
    fallback_below: Annotated[
        int, _reading("An author of fewer documents is rare.", 10, 1, formerly="min_docs")
    ]


@rule(FallbackSettings)
def _fallback_is_named(settings: FallbackSettings) -> None:
    is_changed = settings["fallback_below"] != declared(FallbackSettings)["fallback_below"].default
    if is_changed and settings["fallback_column"] is None:
        raise BlackgramError(
            "--fallback-below says whose documents get another label, and no column gives one.\n"
            "Add --fallback-column, such as --fallback-column source."
        )


class IngestSettings(ReadSettings, FallbackSettings, TextSettings, total=False):
    corpus: Annotated[str, Setting("The corpus.", DEFAULT_CORPUS)]
    replace: Annotated[bool, Setting("Start the corpus and a named run anew.", False)]


class SplitSettings(TypedDict, total=False):
    reference_authors: Annotated[
        int | None,
        Setting("Authors in `reference`, the most prolific first.", None, 2, unset="all the rest"),
    ]
    min_docs: Annotated[int, Setting("Fewest documents of a reference author.", 1, 1)]
    unseen_sets: Annotated[int, Setting("Number of unseen sets.", 1, 1, 1000)]
    authors: Annotated[int, Setting("Authors in each unseen set.", 50, 2)]
    docs: Annotated[int, Setting("Documents of each unseen author.", 50, 1)]
    min_tokens: Annotated[int, Setting("Leave out shorter documents.", 0, 0)]
    seed: Annotated[int, Setting("Seed of the draw.", 0, 0)]
    replace: Annotated[bool, Setting("Overwrite corpora of these names.", False)]


class CutSettings(TypedDict, total=False):
    """Stored with a run. Runs that differ only in these share their levels."""

    ratio: Annotated[
        float | str,
        Setting(
            "Share of the sentences to cut; auto takes all that the cleaner finds.",
            0.3,
            0,
            1,
            word="auto",
            unset="auto; a number alone asks for the paper's rule",
        ),
    ]
    leak_target: Annotated[
        float | None,
        _filter(
            "Share of documents, beyond chance, that ten phrases may name with --ratio auto.",
            None,
            0,
            1,
            unset="none; 0.02 to 0.15 in the paper's rule",
        ),
    ]
    cut: Annotated[
        Literal["sentence", "span"],
        _filter(
            "What a black n-gram takes: its sentence, or its span.",
            "sentence",
            metavar="NAME",
            unset="span; sentence in the paper's rule",
        ),
    ]
    scope: Annotated[
        Scope, _paper("Where the ratio holds: corpus, bucket or author.", "corpus", metavar="NAME")
    ]


class LevelSettings(TypedDict, total=False):
    """Stored with a level set. Another value of any of them means counting again."""

    selector: Annotated[
        Literal["tfidf", "evidence"],
        _filter(
            "tfidf: the paper's weights. evidence: phrases in many of one author's documents.",
            "tfidf",
            metavar="NAME",
            unset="the preset's",
        ),
    ]
    drop_furniture: Annotated[
        bool, _repeats("Remove footers and the like that authors share.", False)
    ]
    drop_copies: Annotated[bool, _repeats("Keep one document of each set of near-copies.", False)]
    bucket_tokens: Annotated[int, _paper("Most tokens in a bucket.", 1_000_000, 2, 200_000_000)]
    bucket_authors: Annotated[int, _paper("Most authors in a bucket.", 50, 2)]
    variation: Annotated[
        float, _paper("How far an author's share of a bucket may be from the mean.", 0.05, 0, 1)
    ]
    min_n: Annotated[int, _paper("Fewest tokens in an n-gram.", 1, 1, LONGEST_NGRAM)]
    max_n: Annotated[
        int,
        _paper("Most tokens in an n-gram.", 3, 1, LONGEST_NGRAM, unset="5; 3 in the paper's rule"),
    ]
    min_count: Annotated[
        int, _paper("Fewest uses of a black n-gram by its author, in a bucket.", 2, 1)
    ]
    max_df: Annotated[
        float, _paper("Largest share of a bucket's authors who use a black n-gram.", 0.5, 0, 1)
    ]
    seed: Annotated[int, _paper("Seed of the draw into buckets.", 0, 0)]


class FilterSettings(CutSettings, LevelSettings, total=False):
    name: Annotated[str | None, Setting("The run's name.", unset="run-1, run-2, ...")]
    preset: Annotated[
        str | None,
        Setting(
            "clean stops leaks and keeps style; paper has the paper's settings.",
            metavar="NAME",
            choices=tuple(PRESETS),
            unset="clean, unless a flag asks for the paper's rule",
        ),
    ]


class RunSettings(IngestSettings, FilterSettings):
    pass


@rule(LevelSettings)
def _some_order(settings: LevelSettings) -> None:
    if not orders(settings):
        raise BlackgramError(
            "--min-n {min_n} is above --max-n {max_n}.\nRaise --max-n too.".format_map(settings)
        )


def orders(settings: LevelSettings) -> list[int]:
    return list(range(settings["min_n"], settings["max_n"] + 1))


def _preset_of(given: Mapping[str, Any]) -> Mapping[str, Any]:
    """The declared defaults are the paper's rule, and hold only where a flag asks for it."""
    if given.get("preset") is not None:
        return PRESETS.get(given["preset"], {})
    has_ratio = resolved(CutSettings, given, {"ratio": "auto"})["ratio"] != "auto"
    asking = ("selector", "scope", "max_n", "seed", *BUCKET_SETTINGS)
    return (
        {} if has_ratio or any(given.get(name) is not None for name in asking) else PRESETS["clean"]
    )


def filter_settings(given: Mapping[str, Any]) -> FilterSettings:
    """What is given overrides the preset, and the preset overrides the defaults."""
    implied = {"ratio": "auto"} if given.get("leak_target") is not None else {}
    settings = resolved(FilterSettings, given, implied, _preset_of(given))
    is_auto = settings["ratio"] == "auto"
    if implied and not is_auto:
        raise BlackgramError("--leak-target is for --ratio auto.\nLeave out one of the two.")
    if is_auto and settings["scope"] != "corpus":
        raise BlackgramError(
            "--ratio auto chooses one cut-off for the whole corpus.\n"
            "Leave out --scope, or give --ratio a number."
        )
    if settings["selector"] == "evidence":
        idle = [
            flag_of(name)
            for name in BUCKET_SETTINGS
            if settings.get(name) != declared(LevelSettings)[name].default
        ]
        if idle := idle + ["--scope bucket"] * (settings["scope"] == "bucket"):
            raise BlackgramError(
                f"{idle[0]} is for the tfidf selector: evidence is not counted in buckets.\n"
                "Leave it out, or add --selector tfidf."
            )
    return settings


class DistortionSettings(TypedDict, total=False):
    frequent_words: Annotated[int, _distortion("How many words stay.", 300, 0, 1_000_000)]
    marks: Annotated[Marks, _distortion("A * or # stands for a word, or a character.", "word")]


class ArmSource(DistortionSettings, total=False):
    run: Annotated[str | None, Setting("The filter run.", unset="the latest")]
    corpus: Annotated[str | None, Setting("The corpus.", unset="the latest run's")]


class Seeded(TypedDict, total=False):
    seed: Annotated[int, Setting("Seed of all that is drawn at random.", 0, 0)]


def arm_setting(names: tuple[str, ...]) -> Setting:
    described = " ".join(f"{name}: {ARMS[name].description}." for name in names)
    return Setting(described, "filtered", metavar="ARM", choices=names)


class ArmSettings(ArmSource, Seeded, total=False):
    arm: Annotated[str, arm_setting(EXPORT_ARMS)]


@rule(ArmSource)
def _distortion_is_used(settings: Mapping[str, Any]) -> None:
    is_changed = resolved(DistortionSettings, settings) != resolved(DistortionSettings)
    if is_changed and "distorted" not in several(settings.get("arms", settings.get("arm", ()))):
        raise BlackgramError(
            "--frequent-words and --marks are for the distorted arm.\n"
            "Choose that arm, or leave them out."
        )


class LeakSettings(ReadSettings, DistortionSettings, Seeded, total=False):
    corpus: Annotated[str | None, Setting("The corpus.", unset="the latest run's")]
    run: Annotated[
        Sequence[str] | str,
        Setting("The runs to measure.", (), metavar="NAME", unset="all of them"),
    ]
    arm: Annotated[
        Sequence[str] | str,
        Setting(
            f"Their arms, of {', '.join(EXPORT_ARMS)}.",
            ("filtered",),
            metavar="ARM",
            choices=EXPORT_ARMS,
        ),
    ]
    lang: Annotated[
        str | None, Setting("Language of a file's text.", metavar="CODE", unset="the corpus's")
    ]
    top: Annotated[int, Setting("Phrases to list for each author.", 3, 1, 20)]
