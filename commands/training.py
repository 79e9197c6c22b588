"""The commands that train encoders and score them."""

from pathlib import Path
from typing import Annotated

from ..errors import BlackgramError
from ..files import user_path
from ..settings import declared, flag_of, resolved
from ..settings.encoders import MODEL_NAMES
from ..settings.etl import ArmSource, SplitSettings
from ..settings.resources import DEFAULT_DATABASE, LocalResources
from ..settings.training import ExperimentSettings, PrepareSettings, ScoreSettings, TrainSettings
from . import training_summaries as summaries
from .options import Format, LocalJob, argument, flag, opened, watched
from .output import print_rows, progress_bar, say, warn
from .summaries import print_next_steps

PLOT_FORMATS = (".png", ".svg", ".pdf")
Unseen = Annotated[list[str], flag("NAME...", "Unseen corpora, or globs.")]


def split(
    *,
    corpus: Annotated[str, flag("NAME", "The corpus to divide. It is kept.")],
    settings: SplitSettings,
    format: Format = "table",
    job: LocalJob,
) -> object:
    """Divide a corpus into reference, unseen-1, unseen-2, ... that share no author or text.

    Example: blackgram split --corpus all --unseen-sets 2 --authors 20 --docs 30
    """
    result = opened(job).split(corpus, **settings)
    warn(result.warnings)
    print_rows(result.corpora, format)
    if format == "table":
        print_next_steps(job, "filter", "experiment --unseen 'unseen-*'")
    return result


def prepare(
    folder: Annotated[Path, argument("DIR", "The folder to write to.")],
    settings: PrepareSettings,
    job: LocalJob,
) -> object:
    """Write an arm beside the raw one, for `train --data` on a machine without the database.

    Example: blackgram prepare arms --arm filtered
    """
    with watched(job) as database:
        paths = database.prepare(folder, **settings)
    say(f"Wrote {' and '.join(map(str, paths))}.")
    return {"paths": paths}


def train(
    *,
    name: Annotated[str, flag("MODEL", "The model's name.")],
    data: Annotated[
        Path | None, flag("DIR", "Prepared or exported Parquet: needs no database.")
    ] = None,
    settings: TrainSettings,
    job: LocalJob,
) -> object:
    """Train a style encoder. After an interruption, the same command resumes.

    Example: blackgram train --name first --max-minutes 10
    """
    if data is None:
        with watched(job) as database:
            result = database.train(name, **settings)
        summaries.print_training(result)
        return result
    if for_prepare := [
        flag_of(key) for key in declared(ArmSource) if settings.get(key) not in (None, "")
    ]:
        raise BlackgramError(
            "--data reads an arm that is already made.\n"
            f"Give {' and '.join(for_prepare)} to `blackgram prepare`."
        )
    # The Database class would import DuckDB, which a GPU node may lack.
    from ..training.fit.from_files import train_exported
    from ..training.fit.threads import within_threads

    threads = resolved(LocalResources, {"threads": job.get("threads")})["threads"]
    with progress_bar() as progress, within_threads(threads):
        trained = train_exported(data, name, settings, progress)
    if trained is not None:
        summaries.print_training(trained)
    return trained


def evaluate(
    models: Annotated[
        list[str],
        argument("MODEL...", MODEL_NAMES),
    ],
    *,
    corpus: Unseen,
    settings: ScoreSettings,
    format: Format = "table",
    job: LocalJob,
) -> object:
    """Score models on authors that they have not seen.

    Example: blackgram evaluate first char-ngrams --corpus 'unseen-*'
    """
    with watched(job) as database:
        result = database.evaluate(*models, corpus=corpus, **settings)
    summaries.print_evaluation(result, format)
    return result


def experiment(
    *,
    unseen: Unseen,
    settings: ExperimentSettings,
    plot: Annotated[
        Path | None, flag("FILE", "Plot score against ratio: .png, .svg or .pdf.")
    ] = None,
    html: Annotated[
        Path | None, flag("FILE", "Write the results and the audit as one page.")
    ] = None,
    format: Format = "table",
    job: LocalJob,
) -> object:
    """Find out whether filtering gives a better encoder. The same command resumes.

    Example: blackgram experiment --unseen 'unseen-*' --encoder sna-whole
    """
    if plot and (plot.suffix.lower() not in PLOT_FORMATS or not plot.absolute().parent.is_dir()):
        raise BlackgramError(
            f"A plot cannot be written to {plot}.\n"
            f"Name a file in a folder that exists, ending in {', '.join(PLOT_FORMATS)}."
        )
    if html:
        from ..reports.pages.writer import check_page_target

        check_page_target(user_path(html), [job.get("db", Path(DEFAULT_DATABASE))])
    if "arms" in settings:
        settings["arms"] = ",".join(settings["arms"]).split(",")
    with watched(job) as database:
        result = database.experiment(unseen, **settings)
    summaries.print_experiment(result, format)
    if plot:
        from ..reports.audit.experiment_plots import write_ratio_plot

        write_ratio_plot(result.results, plot)
    if html:
        with watched(job) as database:
            page = database.experiment_html(html, experiment=result.name)
        if format == "table":
            say(f"Wrote {page}. Open it in a browser.")
    return result


COMMANDS = [split, prepare, train, evaluate, experiment]
