"""The commands that put a model to work on your own texts."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ..errors import BlackgramError
from ..settings import resolved
from ..settings.answers import AttributeSettings, ClassifierSettings, EmbedSettings, VerifySettings
from ..settings.encoders import BASELINES, BEST_BASELINE, MODEL_NAMES
from ..wording import counted
from .options import Figures, Format, Html, Job, OutFile, argument, flag, opened, watched
from .output import print_rows, say, warn
from .summaries import print_written

if TYPE_CHECKING:
    import polars as pl

    from ..answers.attribute.attribution import Attribution
    from ..answers.attribute.pan import PanResult
    from ..answers.verify.pairs import VerificationScores
    from ..api import Database

TABLE_RANKS = 3
MOST_CHANGES = 10
EXPLAINED = 3  # texts, in the terminal

Model = Annotated[str | None, flag("MODEL", MODEL_NAMES, f"{BEST_BASELINE}, with no training")]
SOURCES = "Tables, folders or stored corpora."
TRUTH = 'JSON lines of {"id", "same"}.'


def embed(
    sources: Annotated[
        list[str], argument("[MODEL] SOURCE", f"The model, unless --model names it. {SOURCES}")
    ],
    *,
    model: Annotated[str | None, flag("MODEL", MODEL_NAMES)] = None,
    out: OutFile,
    settings: EmbedSettings,
    job: Job,
) -> object:
    """Write a style vector for each text.

    Example: blackgram embed posts.csv --model first --out vectors.parquet
    """
    if model is None:
        model, *sources = sources
    if not sources:
        raise BlackgramError("Embedding takes a model and texts.\nName the model with --model.")
    with watched(job) as database:
        result = database.embed(model, *sources, out=out, **settings)
    warn(result.warnings)
    say(f"Wrote {counted(result.rows.height, 'vector')} of {result.width:,} numbers to {out}.")
    return result


def attribute(
    first: Annotated[str | None, argument("[MODEL]", "The same as --model.")] = None,
    *,
    model: Model = None,
    known: Annotated[
        list[str] | None, flag("SOURCE...", f"Texts with their authors. {SOURCES}")
    ] = None,
    unknown: Annotated[list[str] | None, flag("SOURCE...", "The texts to attribute.")] = None,
    pan: Annotated[Path | None, flag("DIR", "A PAN collection, in place of those two.")] = None,
    out: Annotated[
        Path | None,
        flag("PATH", "A .parquet, .jsonl or .csv file; with --pan, a folder."),
    ] = None,
    html: Html = None,
    figures: Figures = None,
    settings: AttributeSettings,
    format: Format = "table",
    job: Job,
) -> object:
    """Rank the known authors for each unknown text, with probabilities.

    Example: blackgram attribute --known authors/ --unknown disputed/
    """
    if first and model:
        raise BlackgramError(f"Both {first} and --model {model} name a model.\nLeave one out.")
    model = model or first
    if pan is not None:
        solving = resolved(ClassifierSettings, settings)
        asks_more = resolved(AttributeSettings, settings) != resolved(AttributeSettings, solving)
        if out is None or known or unknown or asks_more or html or figures:
            raise BlackgramError(
                "--pan needs --out, and the collection says how its texts are read.\n"
                "Run it like: blackgram attribute --pan DIR --out DIR [--open-set]"
            )
        given: Any = {name: value for name, value in settings.items() if name in solving}
        with watched(job) as database:
            solved = database.attribute_pan(model, pan, out, **given)
        _print_problems(solved, out, format)
        return solved
    if not known or not unknown:
        raise BlackgramError(
            "Attribution takes known and unknown texts.\nGive --known and --unknown, or --pan."
        )
    top = settings.get("top") or TABLE_RANKS
    # A case and a page keep every rank.
    if out is None and html is None and format == "table" and "name" not in settings:
        settings["top"] = top
    with watched(job) as database:
        result = database.attribute(
            model, known, unknown, out=out, html=html, figures=figures, **settings
        )
    _print_attribution(result, out, format, top)
    print_written(format, html, figures)
    _print_kept(settings.get("name"), result.command, format)
    return result


def _print_attribution(result: "Attribution", out: Path | None, format: str, top: int) -> None:
    import polars as pl

    from ..reports.verdicts import of_attribution

    warn(result.warnings)
    if out is not None:
        say(f"Wrote {counted(result.rows.height, 'row')} to {out}.", beside=format)
    elif format == "table":
        shown = pl.col("author").fill_null("(none of them)"), pl.col(pl.Float64).round(3)
        is_rolling = "start_char" in result.rows
        rows = result.answers if is_rolling else result.intervals.filter(pl.col("rank") <= top)
        print_rows(rows.with_columns(shown))
        say()
        _print_changes(result.changes)
        _print_reasons(result.reasons, is_rolling)
    else:
        print_rows(result.rows, format)
    say("\n".join(of_attribution(result)), "bold", beside=format)
    trust = result.reliability
    say(
        f"Cross-validated accuracy: {trust.accuracy:.1%} on {trust.held_out.height:,} known texts "
        f"by {len(result.authors):,} authors (chance {trust.chance:.1%}), at a mean probability "
        f"of {trust.confidence:.1%}.",
        beside=format,
    )
    if trust.open_set_accuracy is not None:
        say(f'With "none of them" allowed, it is {trust.open_set_accuracy:.1%}.', beside=format)
    say("Expect less on another topic or genre.", beside=format)


def _print_changes(changes: "pl.DataFrame") -> None:
    from ..reports.stretches import in_whole_words

    for one in map(in_whole_words, changes.head(MOST_CHANGES).to_dicts()):
        say(f"{one['doc_id']}, near character {one['at_char']:,}", "bold")
        say(f"...{one['left']} | {one['right']}...\n")


def _print_reasons(reasons: "pl.DataFrame", is_rolling: bool) -> None:
    import polars as pl

    from ..reports.stretches import with_separators

    by_text = reasons.partition_by("doc_id", maintain_order=True)
    for rows in by_text[:EXPLAINED]:
        doc_id, author, rival = rows.select("doc_id", "author", "rival").row(0)
        name = with_separators(doc_id) if is_rolling else doc_id
        say(f"{name}: {author} rather than {rival}, per 1,000 words", "bold")
        strongest = rows.filter(
            pl.int_range(pl.len()).over("side") < pl.when(side="for").then(4).otherwise(1)
        )
        use = pl.concat_str(
            pl.col("left").str.tail(24), "match", pl.col("right").str.head(24)
        ).str.strip_chars()
        use += pl.when(n_uses=0).then(pl.format(" ({})", "line_from")).otherwise(pl.lit(""))
        rates = pl.col("^rate_in_.*$").round(2).name.map(lambda name: name.removeprefix("rate_in_"))
        print_rows(strongest.select("side", "term", rates, use=use))
        say()
    if len(by_text) > EXPLAINED:
        say("--html has the reasons for more texts.\n", "dim")


def _print_kept(name: str | None, command: str | None, format: str) -> None:
    if command:
        say(f"Kept the case {name}. This gives its answers again:\n  {command}", beside=format)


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
    sources: Annotated[
        list[str] | None,
        argument(
            "PAIRS | KNOWN UNKNOWN",
            'JSON lines of {"id", "pair"}; or one suspect\'s texts, and the text to try them on.',
        ),
    ] = None,
    *,
    model: Model = None,
    pan: Annotated[Path | None, flag("DIR", "PAN 2014 or 2015 problems, in their place.")] = None,
    out: Annotated[
        Path | None, flag("FILE", 'A .jsonl file for {"id", "value"}; with --pan, also a folder.')
    ] = None,
    html: Html = None,
    figures: Figures = None,
    truth: Annotated[Path | None, flag("FILE", f"Score against {TRUTH}")] = None,
    calibrate_on: Annotated[
        list[str] | None,
        flag(
            "SOURCE...",
            "Texts like the pairs', with their authors, or a corpus's name.",
            "the other pairs, or a stored corpus",
        ),
    ] = None,
    settings: VerifySettings,
    format: Format = "table",
    job: Job,
) -> object:
    """Weigh the evidence that one author wrote two texts.

    Example: blackgram verify suspect/ letter.txt --calibrate-on others/ --html report.html
    """
    from ..reports.verdicts import of_verification, quotable

    sources = sources or []
    with watched(job) as database:
        if model is None and ((pan and len(sources) == 1) or _starts_with_model(sources, database)):
            model, *sources = sources
        if len(sources) not in ((0,) if pan else (1, 2)):
            raise BlackgramError(
                "Verification takes a file of PAIRS, or two texts, or --pan.\n"
                "For several known texts, name their folder, and then one file."
            )
        roles = ("known", "unknown") if sources[1:] else ("pairs",)
        asked: dict[str, Any] = dict(zip(roles, sources, strict=False), pan=pan)
        outputs = {"out": out, "html": html, "figures": figures}
        result = database.verify(
            model, truth=truth, calibrate_on=calibrate_on, **asked | outputs, **settings
        )
    warn(result.warnings)
    if out is None and not result.scores and (format != "table" or result.rows.height > 1):
        print_rows(quotable(result.evidence) if format == "table" else result.evidence, format)
    say("\n".join(of_verification(result)), "bold", beside=format)
    if (used := result.calibration).n_authors and quotable(result.evidence)["low"].count():
        say(
            f"Calibrated on {used.source}: {used.n_texts:,} texts by {used.n_authors:,} authors, "
            f"on which the AUC is {used.auc:.3f} and Cllr is {used.cllr:.3f}.",
            beside=format,
        )
    if out is not None:
        say(f"Wrote {counted(result.rows.height, 'answer')} to {out}.", beside=format)
    print_written(format, html, figures)
    _print_kept(settings.get("name"), result.command, format)
    if result.scores:
        _print_scores(scores := result.scores, format)
        if pan and scores.auc is not None:
            say(f"AUC × c@1: {scores.auc * scores.c_at_1:.3f}", beside=format)
    return result


def _starts_with_model(words: list[str], database: "Database") -> bool:
    """A model may stand before the texts, in the place of --model."""
    from ..training.models.card import is_model_folder

    if not words or words[0] in BASELINES or is_model_folder(Path(words[0])):
        return bool(words)
    if words[1:] and database.path.exists() and words[0] in database.status().models["name"]:
        return True
    # What is neither texts nor a corpus may be a mistyped model, and gets that error.
    is_before_pairs = len(words) == 2 and {".jsonl", ".json", ".ndjson"} & {
        *Path(words[1]).suffixes
    }
    is_corpus = database.path.exists() and words[0] in database.status().corpora["corpus"]
    return bool(is_before_pairs or words[2:]) and not (is_corpus or Path(words[0]).exists())


def score_answers(
    answers: Annotated[
        Path, argument("ANSWERS", 'JSON lines of {"id", "value"}, from any system.')
    ],
    truth: Annotated[Path, argument("TRUTH", TRUTH)],
    *,
    format: Format = "table",
    job: Job,
) -> object:
    """Score verification answers by PAN's five measures.

    Example: blackgram score-answers answers.jsonl truth.jsonl
    """
    _print_scores(scores := opened(job).score_answers(answers, truth), format)
    return scores


def _print_scores(scores: "VerificationScores", format: str) -> None:
    import polars as pl

    print_rows(
        pl.DataFrame([asdict(scores)], schema_overrides=dict.fromkeys(("auc", "cllr"), pl.Float64)),
        format,
    )


COMMANDS = [embed, attribute, verify, score_answers]
