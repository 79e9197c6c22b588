"""The commands that train encoders and score them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import BlackgramError
from ..files import user_path
from ..settings.etl import Resources
from ..settings.training import DEFAULT_ARMS, ExperimentSettings, TrainingArm, TrainSettings
from . import training_summaries as summaries
from .options import Format, JobOptions, Run
from .output import print_rows, progress_bar, say, warn
from .summaries import print_next_steps
from .training_options import Device, DistortionOptions, Reference, ScoreOptions, TrainOptions

PLOT_FORMATS = (".png", ".svg", ".pdf")


def _count(help: str, default: object) -> object:
    return Option(metavar="N", help=help, show_default=str(default))


def split(
    *,
    corpus: Annotated[str, Option(metavar="NAME", help="The corpus to divide. It is kept.")],
    reference_authors: Annotated[
        int | None, _count("Authors in `reference`, the most prolific first.", "all the rest")
    ] = None,
    min_docs: Annotated[int | None, _count("Fewest documents of a reference author.", 1)] = None,
    unseen_sets: Annotated[int | None, _count("Number of unseen sets.", 1)] = None,
    authors: Annotated[int | None, _count("Authors in each unseen set.", 50)] = None,
    docs: Annotated[int | None, _count("Documents of each unseen author.", 50)] = None,
    min_tokens: Annotated[int | None, _count("Leave out shorter documents.", 0)] = None,
    seed: Annotated[int | None, _count("Of the draw.", 0)] = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite corpora of these names.")] = False,
    format: Format = "table",
    job: JobOptions,
) -> None:
    """Divide a corpus into reference, unseen-1, unseen-2, ... that share no author or text.

    Example: blackgram split --corpus all --unseen-sets 2 --authors 20 --docs 30
    """
    result = job.open().split(
        corpus,
        replace=replace,
        reference_authors=reference_authors,
        min_docs=min_docs,
        unseen_sets=unseen_sets,
        authors=authors,
        docs=docs,
        min_tokens=min_tokens,
        seed=seed,
    )
    warn(result.warnings)
    print_rows(result.corpora, format)
    if format == "table":
        print_next_steps(job.db, "filter", "experiment --unseen 'unseen-*'")


def prepare(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write to.")],
    *,
    arm: Annotated[TrainingArm, Option(help="Written beside the raw arm.")] = "filtered",
    run: Run = None,
    corpus: Reference = None,
    seed: Annotated[int, Option(metavar="N", help="Of the random arm.")] = 0,
    distortion: DistortionOptions,
    job: JobOptions,
) -> None:
    """Write an arm with its tokens, for `train --data` on a machine without the database.

    Example: blackgram prepare arms --arm filtered
    """
    with progress_bar() as progress:
        paths = job.open(progress).prepare(
            folder, arm=arm, run=run, corpus=corpus, seed=seed, **vars(distortion)
        )
    say(f"Wrote {' and '.join(map(str, paths))}.")


def train(
    *,
    name: Annotated[str, Option(metavar="MODEL", help="The model's name.")],
    arm: Annotated[
        TrainingArm | None, Option(help="What to train on.", show_default="filtered")
    ] = None,
    run: Run = None,
    corpus: Reference = None,
    data: Annotated[
        Path | None,
        Option(metavar="DIR", help="Train on prepared or exported Parquet, with no database."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The model's folder.",
            show_default="beside the database; with --data, ./MODEL",
        ),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Of the weights, batches and random arm.")] = 0,
    device: Device = "auto",
    replace: Annotated[bool, Option("--replace", help="Overwrite a model of this name.")] = False,
    training: TrainOptions,
    distortion: DistortionOptions,
    job: JobOptions,
) -> None:
    """Train a style encoder. After an interruption, the same command resumes.

    Example: blackgram train --name first --max-minutes 10
    """
    with progress_bar() as progress:
        if data is None:
            result = job.open(progress).train(
                name,
                arm=arm or "filtered",
                run=run,
                corpus=corpus,
                seed=seed,
                out=out,
                device=device,
                replace=replace,
                **vars(training) | vars(distortion),
            )
        elif run or corpus or distortion != DistortionOptions():
            raise BlackgramError(
                "--data reads an arm that is already made.\n"
                "Give --run, --corpus, --frequent-words and --marks to `blackgram prepare`."
            )
        else:  # the Database class would import DuckDB, which a GPU node may lack
            from ..training.fit.from_files import train_exported
            from ..training.fit.threads import within_threads

            settings = TrainSettings(seed=seed, **vars(training))
            with within_threads(Resources(job.threads).threads):
                trained = train_exported(
                    data,
                    arm,
                    name,
                    out,
                    settings,
                    device=device,
                    replace=replace,
                    progress=progress,
                )
            if trained is None:
                return
            result = trained
    summaries.print_training(result)


def evaluate(
    models: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="Models' names or folders, char-ngrams or cosine-delta."),
    ],
    *,
    corpus: Annotated[list[str], Option(metavar="NAME...", help="Unseen corpora, or globs.")],
    device: Device = "auto",
    format: Format = "table",
    scoring: ScoreOptions,
    job: JobOptions,
) -> None:
    """Score models on authors that they have not seen.

    Example: blackgram evaluate first char-ngrams --corpus 'unseen-*'
    """
    with progress_bar() as progress:
        result = job.open(progress).evaluate(*models, corpus=corpus, device=device, **vars(scoring))
    summaries.print_evaluation(result, format)


def experiment(
    *,
    unseen: Annotated[list[str], Option(metavar="NAME...", help="Unseen corpora, or globs.")],
    arms: Annotated[
        list[str] | None,
        Option(
            metavar="ARM...",
            help="Of raw, filtered, random and distorted.",
            show_default=" ".join(DEFAULT_ARMS),
        ),
    ] = None,
    seeds: Annotated[
        int, Option(metavar="N", help="Models for each arm.")
    ] = ExperimentSettings.seeds,
    ratios: Annotated[
        list[float] | None,
        Option(metavar="RATIO...", help="Sweep these ratios.", show_default="the run's"),
    ] = None,
    filter_unseen: Annotated[
        bool, Option("--filter-unseen", help="Filter the unseen corpora too, by their own authors.")
    ] = False,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Plot score against ratio: .png, .svg or .pdf.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write the results and the audit as one page.")
    ] = None,
    name: Annotated[str | None, Option(metavar="NAME", help="Its name in the views.")] = None,
    run: Run = None,
    corpus: Reference = None,
    device: Device = "auto",
    format: Format = "table",
    training: TrainOptions,
    scoring: ScoreOptions,
    distortion: DistortionOptions,
    job: JobOptions,
) -> None:
    """Find out whether filtering gives a better encoder. The same command resumes.

    Example: blackgram experiment --unseen 'unseen-*' --encoder sna-small --seeds 3
    """
    if plot and (plot.suffix.lower() not in PLOT_FORMATS or not plot.absolute().parent.is_dir()):
        raise BlackgramError(
            f"A plot cannot be written to {plot}.\n"
            f"Name a file in a folder that exists, ending in {', '.join(PLOT_FORMATS)}."
        )
    if html:
        from ..audit.page import check_page_target

        check_page_target(user_path(html), [job.db])
    with progress_bar() as progress:
        result = job.open(progress).experiment(
            unseen,
            name=name,
            arms=",".join(arms or DEFAULT_ARMS).split(","),
            seeds=seeds,
            ratios=ratios or (),
            filter_unseen=filter_unseen,
            run=run,
            corpus=corpus,
            device=device,
            **vars(training) | vars(scoring) | vars(distortion),
        )
    summaries.print_experiment(result, format)
    if plot:
        from ..training.experiment.plots import write_ratio_plot

        write_ratio_plot(result.results, plot)
    if html:
        with progress_bar() as progress:
            page = job.open(progress).experiment_html(html, experiment=result.name)
        if format == "table":
            say(f"Wrote {page}. Open it in a browser.")


COMMANDS = [split, prepare, train, evaluate, experiment]
