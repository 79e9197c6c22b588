"""The commands that put a model to work on your own texts."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ..catalog.encoders import BASELINES, BEST_BASELINE, MODEL_NAMES
from ..errors import BlackgramError
from ..settings import resolved
from ..settings.answers import AttributeSettings, ClassifierSettings, EmbedSettings, VerifySettings
from ..wording import counted
from .options import Format, Job, OutFile, Sources, argument, flag, opened, watched
from .output import print_rows, say, warn

if TYPE_CHECKING:
    from ..answers.attribution import Attribution
    from ..answers.pairs import VerificationScores
    from ..answers.pan import PanResult

TABLE_RANKS = 3

Model = Annotated[str, argument("MODEL", MODEL_NAMES)]
AnyModel = Annotated[
    str | None,
    argument("[MODEL]", f"{MODEL_NAMES} With none, {BEST_BASELINE}: it needs no training."),
]
TRUTH = 'JSON lines of {"id", "same"}.'


def embed(model: Model, sources: Sources, out: OutFile, settings: EmbedSettings, job: Job) -> None:
    """Write a style vector for each text.

    Example: blackgram embed first posts.csv --out vectors.parquet
    """
    with watched(job) as database:
        result = database.embed(model, *sources, out=out, **settings)
    warn(result.warnings)
    say(f"Wrote {counted(result.rows.height, 'vector')} of {result.width:,} numbers to {out}.")


def attribute(
    model: AnyModel = None,
    *,
    known: Annotated[list[str] | None, flag("SOURCE...", "Texts with their authors.")] = None,
    unknown: Annotated[list[str] | None, flag("SOURCE...", "The texts to attribute.")] = None,
    pan: Annotated[Path | None, flag("DIR", "A PAN collection, in place of those two.")] = None,
    out: Annotated[
        Path | None,
        flag("PATH", "A .parquet, .jsonl or .csv file; with --pan, a folder."),
    ] = None,
    settings: AttributeSettings,
    format: Format = "table",
    job: Job,
) -> None:
    """Rank the known authors for each unknown text, with probabilities.

    Example: blackgram attribute --known authors/ --unknown disputed/
    """
    if pan is not None:
        solving = resolved(ClassifierSettings, settings)
        asks_more = resolved(AttributeSettings, settings) != resolved(AttributeSettings, solving)
        if out is None or known or unknown or asks_more:
            raise BlackgramError(
                "--pan needs --out, and the collection says how its texts are read.\n"
                "Run it like: blackgram attribute [MODEL] --pan DIR --out DIR [--open-set]"
            )
        with watched(job) as database:
            solved = database.attribute_pan(model, pan, out, **solving)
        return _print_problems(solved, out, format)
    if not known or not unknown:
        raise BlackgramError(
            "Attribution takes known and unknown texts.\nGive --known and --unknown, or --pan."
        )
    if out is None and format == "table":
        settings.setdefault("top", TABLE_RANKS)
    with watched(job) as database:
        result = database.attribute(model, known, unknown, out=out, **settings)
    _print_attribution(result, out, format)


def _print_attribution(result: "Attribution", out: Path | None, format: str) -> None:
    import polars as pl

    warn(result.warnings)
    if out is not None:
        say(f"Wrote {counted(result.rows.height, 'row')} to {out}.", beside=format)
    elif format == "table":
        shown = pl.col("author").fill_null("(none of them)"), pl.col("probability").round(3)
        print_rows(result.rows.with_columns(shown))
        say()
    else:
        print_rows(result.rows, format)
    trust = result.reliability
    say(
        f"Cross-validated accuracy: {trust.accuracy:.1%} on {trust.held_out.height:,} known texts "
        f"by {len(result.authors):,} authors (chance {trust.chance:.1%}), at a mean probability "
        f"of {trust.confidence:.1%}.\nExpect less on another topic or genre.",
        beside=format,
    )
    if trust.strangers_rejected is not None:
        say(
            f'With "none of them" allowed, {trust.open_set_accuracy:.1%} of the known texts get '
            f"their author, and {trust.strangers_rejected:.1%} get none once theirs is left out.",
            beside=format,
        )


def _print_problems(result: "PanResult", out: Path, format: str) -> None:
    warn(result.warnings)
    print_rows(result.problems, format)
    say(
        f"Wrote the answers to {counted(result.problems.height, 'problem')} in {out}.",
        beside=format,
    )
    if result.macro_f1 is not None:
        say(f"Mean macro-F1: {result.macro_f1:.3f}", beside=format)


def verify(
    model: AnyModel = None,
    pairs: Annotated[
        Path | None, argument("PAIRS", 'JSON lines of {"id", "pair"}: two texts each.')
    ] = None,
    *,
    out: Annotated[Path, flag("FILE", 'A .jsonl file for {"id", "value"}.')],
    truth: Annotated[Path | None, flag("FILE", f"Score against {TRUTH}")] = None,
    calibrate_on: Annotated[
        list[str] | None,
        flag(
            "SOURCE...",
            "Texts like the pairs', with their authors, or a corpus's name.",
            "a stored corpus, else the demo's",
        ),
    ] = None,
    settings: VerifySettings,
    format: Format = "table",
    job: Job,
) -> None:
    """Give each pair of texts the probability that one author wrote both.

    Example: blackgram verify pairs.jsonl --out answers.jsonl
    """
    if model is None or (pairs is None and model in BASELINES):
        raise BlackgramError("Verification takes pairs of texts.\nName their file, as PAIRS.")
    if pairs is None:
        model, pairs = BEST_BASELINE, Path(model)
    with watched(job) as database:
        result = database.verify(
            model, pairs, out=out, truth=truth, calibrate_on=calibrate_on, **settings
        )
    warn(result.warnings)
    used = result.calibration
    say(
        f"Calibrated on {used.source}: {used.n_texts:,} texts by {used.n_authors:,} authors that "
        f"{model} was not trained on, where its AUC is {used.auc:.3f}.\n"
        f"Wrote {counted(result.rows.height, 'answer')} to {out}.",
        beside=format,
    )
    if result.scores:
        _print_scores(result.scores, format)


def score_answers(
    answers: Annotated[
        Path, argument("ANSWERS", 'JSON lines of {"id", "value"}, from any system.')
    ],
    truth: Annotated[Path, argument("TRUTH", TRUTH)],
    *,
    format: Format = "table",
    job: Job,
) -> None:
    """Score verification answers by PAN's five measures.

    Example: blackgram score-answers answers.jsonl truth.jsonl
    """
    _print_scores(opened(job).score_answers(answers, truth), format)


def _print_scores(scores: "VerificationScores", format: str) -> None:
    import polars as pl

    print_rows(pl.DataFrame([asdict(scores)], schema_overrides={"auc": pl.Float64}), format)


COMMANDS = [embed, attribute, verify, score_answers]
