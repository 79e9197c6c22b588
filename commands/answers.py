"""The commands that put a model to work on your own texts."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import BlackgramError
from ..settings.answers import AttributeSettings
from .options import DatabaseOptions, Format, ReadOptions, Sources
from .output import console, counted, print_rows, progress_bar, safe, say, warn
from .training_options import Device

if TYPE_CHECKING:
    from ..answers.attribution import Attribution
    from ..answers.pairs import VerificationScores
    from ..answers.pan import PanResult

TABLE_RANKS = 3

Model = Annotated[
    str,
    Argument(metavar="MODEL", help="A model's name or folder, char-ngrams or cosine-delta."),
]
Lang = Annotated[
    str | None, Option(metavar="CODE", help="The texts' language.", show_default="the model's")
]
GroupBy = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="Never test a text against another with its value, as of a work."
    ),
]
TRUTH = 'JSON lines of {"id", "same"}.'


def embed(
    model: Model,
    sources: Sources,
    *,
    out: Annotated[Path, Option(metavar="FILE", help="A .parquet, .jsonl or .csv file.")],
    lang: Lang = None,
    device: Device = "auto",
    reading: ReadOptions,
    database: DatabaseOptions,
) -> None:
    """Write a style vector for each text.

    Example: blackgram embed first posts.csv --out vectors.parquet
    """
    with progress_bar() as progress:
        result = database.open(progress).embed(
            model, *sources, out=out, lang=lang, device=device, **vars(reading)
        )
    warn(result.warnings)
    say(f"Wrote {counted(result.rows.height, 'vector')} of {result.width:,} numbers to {out}.")


def attribute(
    model: Model,
    *,
    known: Annotated[
        list[str] | None, Option(metavar="SOURCE...", help="Texts with their authors.")
    ] = None,
    unknown: Annotated[
        list[str] | None, Option(metavar="SOURCE...", help="The texts to attribute.")
    ] = None,
    pan: Annotated[
        Path | None, Option(metavar="DIR", help="A PAN collection, in place of those two.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="A .parquet, .jsonl or .csv file; with --pan, a folder."),
    ] = None,
    top: Annotated[
        int | None,
        Option(metavar="N", help="Authors for each text.", show_default="3 in a table, else all"),
    ] = None,
    ngrams: Annotated[
        bool | None,
        Option(
            help="Join n-grams of characters, words and shapes to the model.",
            show_default="for a trained model",
        ),
    ] = None,
    open_set: Annotated[
        bool, Option("--open-set", help='Allow the answer "none of them".')
    ] = False,
    stranger_prior: Annotated[
        float, Option(metavar="0..1", help="With --open-set, its chance before a text is read.")
    ] = AttributeSettings.stranger_prior,
    group_by: GroupBy = None,
    unknown_where: Annotated[
        str | None, Option(metavar="SQL", help="Selects unknown rows, as --where does known ones.")
    ] = None,
    lang: Lang = None,
    device: Device = "auto",
    format: Format = "table",
    reading: ReadOptions,
    database: DatabaseOptions,
) -> None:
    """Rank the known authors for each unknown text, with probabilities.

    Example: blackgram attribute first --known authors/ --unknown disputed/
    """
    settings: dict[str, Any] = dict(vars(AttributeSettings(ngrams, open_set, stranger_prior)))
    settings["device"] = device
    for_sources: dict[str, Any] = {
        "top": top,
        "group_by": group_by,
        "unknown_where": unknown_where,
        "lang": lang,
    }
    if pan is not None:
        if out is None or known or unknown or any(for_sources.values()) or reading != ReadOptions():
            raise BlackgramError(
                "--pan needs --out, and the collection says how its texts are read.\n"
                "Run it like: blackgram attribute MODEL --pan DIR --out DIR [--open-set]"
            )
        with progress_bar() as progress:
            solved = database.open(progress).attribute_pan(model, pan, out, **settings)
        return _print_problems(solved, out, format)
    if not known or not unknown:
        raise BlackgramError(
            "Attribution takes known and unknown texts.\nGive --known and --unknown, or --pan."
        )
    if top is None and out is None and format == "table":
        for_sources["top"] = TABLE_RANKS
    with progress_bar() as progress:
        result = database.open(progress).attribute(
            model, known, unknown, out=out, **settings | for_sources | vars(reading)
        )
    _print_attribution(result, out, format)


def _print_attribution(result: "Attribution", out: Path | None, format: str) -> None:
    import polars as pl

    warn(result.warnings)
    if out is not None:
        _remark(f"Wrote {counted(result.rows.height, 'row')} to {out}.", format)
    elif format == "table":
        shown = pl.col("author").fill_null("(none of them)"), pl.col("probability").round(3)
        print_rows(result.rows.with_columns(shown))
        say()
    else:
        print_rows(result.rows, format)
    trust = result.reliability
    _remark(
        f"Cross-validated accuracy: {trust.accuracy:.1%} on {trust.held_out.height:,} known texts "
        f"by {len(result.authors):,} authors (chance {trust.chance:.1%}), at a mean probability "
        f"of {trust.confidence:.1%}.\nExpect less on another topic or genre.",
        format,
    )
    if trust.strangers_rejected is not None:
        _remark(
            f'With "none of them" allowed, {trust.open_set_accuracy:.1%} of the known texts get '
            f"their author, and {trust.strangers_rejected:.1%} get none once theirs is left out.",
            format,
        )


def _print_problems(result: "PanResult", out: Path, format: str) -> None:
    warn(result.warnings)
    print_rows(result.problems, format)
    _remark(f"Wrote the answers to {counted(result.problems.height, 'problem')} in {out}.", format)
    if result.macro_f1 is not None:
        _remark(f"Mean macro-F1: {result.macro_f1:.3f}", format)


def verify(
    model: Model,
    pairs: Annotated[
        Path, Argument(metavar="PAIRS", help='JSON lines of {"id", "pair"}: two texts each.')
    ],
    *,
    out: Annotated[Path, Option(metavar="FILE", help='A .jsonl file for {"id", "value"}.')],
    truth: Annotated[Path | None, Option(metavar="FILE", help=f"Score against {TRUTH}")] = None,
    calibrate_on: Annotated[
        list[str] | None,
        Option(
            metavar="SOURCE...",
            help="Texts like the pairs', with their authors, or a corpus's name.",
            show_default="a stored corpus, else the demo's",
        ),
    ] = None,
    group_by: GroupBy = None,
    abstain: Annotated[
        float, Option(metavar="MARGIN", help="Answer 0.5 for a value within this of it.")
    ] = 0,
    lang: Lang = None,
    device: Device = "auto",
    format: Format = "table",
    reading: ReadOptions,
    database: DatabaseOptions,
) -> None:
    """Give each pair of texts the probability that one author wrote both.

    Example: blackgram verify first pairs.jsonl --out answers.jsonl
    """
    with progress_bar() as progress:
        result = database.open(progress).verify(
            model,
            pairs,
            out=out,
            truth=truth,
            calibrate_on=calibrate_on,
            group_by=group_by,
            abstain=abstain,
            lang=lang,
            device=device,
            **vars(reading),
        )
    warn(result.warnings)
    used = result.calibration
    _remark(
        f"Calibrated on {used.source}: {used.n_texts:,} texts by {used.n_authors:,} authors that "
        f"{model} was not trained on, where its AUC is {used.auc:.3f}.\n"
        f"Wrote {counted(result.rows.height, 'answer')} to {out}.",
        format,
    )
    if result.scores:
        _print_scores(result.scores, format)


def score_answers(
    answers: Annotated[
        Path, Argument(metavar="ANSWERS", help='JSON lines of {"id", "value"}, from any system.')
    ],
    truth: Annotated[Path, Argument(metavar="TRUTH", help=TRUTH)],
    *,
    format: Format = "table",
    database: DatabaseOptions,
) -> None:
    """Score verification answers by PAN's five measures.

    Example: blackgram score-answers answers.jsonl truth.jsonl
    """
    _print_scores(database.open().score_answers(answers, truth), format)


def _print_scores(scores: "VerificationScores", format: str) -> None:
    import polars as pl

    print_rows(pl.DataFrame([asdict(scores)], schema_overrides={"auc": pl.Float64}), format)


def _remark(text: str, format: str) -> None:
    """Beside a table, and out of the way of CSV or JSON."""
    console(stderr=format != "table").print(safe(text), soft_wrap=True)


COMMANDS = [embed, attribute, verify, score_answers]
