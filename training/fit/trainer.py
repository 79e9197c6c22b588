"""From an exported arm to a model folder. Needs no database, and neither Polars nor spaCy."""

import math
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator

from ...errors import BlackgramError
from ...progress import Progress, silent
from ...settings import digest, resolved
from ...settings.encoders import encoder_named
from ...settings.training import DEFAULT_PATIENCE, FitSettings, TrainSettings
from ..data.dataset import ArmFiles, Census, Rows
from ..encoders.base import Encoder, Recipe, encoder_class
from ..models.card import FORMAT, Card, finished_card, identity_in
from ..models.trained import TrainedModel
from .batches import Documents, final_draw
from .devices import accelerator_on, summed
from .groundwork import Groundwork, as_learned, with_sources
from .loop import Loop, Schedule

SHORTEST_EPOCH = 10  # steps
SMALL_BATCH = 32
VALIDATION_GRACE = 1.1  # of --max-minutes


def train(
    files: ArmFiles,
    folder: Path,
    settings: TrainSettings,
    progress: Progress,
    groundwork: Groundwork | None = None,
) -> Card | None:
    """Train a model, or finish one. Under torchrun only the first process returns its card."""
    started = time.monotonic()
    identity = identity_in(folder, files.origin, settings)
    with accelerator_on(settings["device"]) as accelerator:
        is_first, n_processes = accelerator.is_main_process, accelerator.num_processes
        card = finished_card(folder, identity, settings["replace"])
        if card is not None:
            return card if is_first else None
        progress = progress if is_first else silent
        progress(f"Reading the data for {folder.name}", 0)
        files = with_sources(files, settings)
        encoder, census = _new_encoder(files, settings, groundwork or Groundwork())
        scratch = scratch_folder(folder)
        schedule = _schedule(encoder.recipe, census, settings, n_processes, started)
        # A time limit changes no step, so another may be given when resuming.
        unlimited = files.origin.identity(settings | {"max_minutes": None})
        resumable = digest(unlimited, n_processes, FORMAT)
        documents = _encoded(files, census, encoder, settings, accelerator, scratch, progress)
        loop = Loop(
            encoder, *documents, schedule, accelerator, scratch / f"{resumable}.safetensors"
        )
        ending = loop.run(f"Training {folder.name}", progress)
        if not is_first:
            return None
        if n_windows := encoder.recipe.final_windows * schedule.steps:
            drawn = final_draw(documents[0], n_windows, schedule.seed)
            encoder.finish(drawn, schedule.validation_deadline, progress)
        as_used = {
            "epochs": math.ceil(schedule.steps / schedule.steps_per_epoch),
            "steps": schedule.steps,
            "patience": schedule.patience,
            "batch_size": encoder.recipe.batch_size,
            "learning_rate": encoder.recipe.learning_rate,
            "vectors": settings["vectors"] and Path(settings["vectors"]).name,
            "device": accelerator.device.type,
            "processes": n_processes,
        }
    card = Card(
        identity=identity,
        origin=files.origin,
        settings={**resolved(FitSettings, settings)} | as_used,
        kind=encoder.kind,
        authors=census.authors,
        epochs=loop.state.epochs,
        best_epoch=loop.state.best_epoch,
        ended_by=ending,
        seconds=max(time.monotonic() - started, sum(one["seconds"] for one in loop.state.epochs)),
    )
    TrainedModel(folder.name, card, encoder, census.text_hashes).save(folder, scratch)
    shutil.rmtree(scratch, ignore_errors=True)
    return card


def scratch_folder(folder: Path) -> Path:
    """Beside a model's folder, for as long as it trains."""
    scratch = folder.with_name(f".{folder.name}.training")
    try:
        scratch.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BlackgramError(
            f"{folder} cannot be written: {error.strerror}.\nName another folder with --out."
        ) from error
    return scratch


def _new_encoder(
    files: ArmFiles, settings: TrainSettings, groundwork: Groundwork
) -> tuple[Encoder, Census]:
    kind = encoder_class(encoder_named(settings["encoder"]).kind)
    census, sample = groundwork.census_and_sample(files, settings)
    torch.manual_seed(settings["seed"])
    encoder = kind.create(settings, sample)
    # A batch that is larger than the corpus would only repeat it.
    fitting = min(encoder.recipe.batch_size, max(SMALL_BATCH, _one_pass(encoder.recipe, census)))
    recipe = encoder.recipe
    encoder.recipe = replace(
        recipe,
        epochs=settings["epochs"] or recipe.epochs,
        batch_size=settings["batch_size"] or fitting - fitting % recipe.per_author,
        learning_rate=settings["learning_rate"] or recipe.learning_rate,
    )
    return encoder, census


def _encoded(
    files: ArmFiles,
    census: Census,
    encoder: Encoder,
    settings: TrainSettings,
    accelerator: Accelerator,
    scratch: Path,
    progress: Progress,
) -> tuple[Documents, Documents | None]:
    """This process's share of the training documents, and of the validation documents."""

    def share(paths: list[Path], keys: np.ndarray, stage: str) -> Iterator[Rows]:
        mine, done = keys[accelerator.process_index :: accelerator.num_processes], 0
        for rows in files.read(paths, mine, tokens=encoder.reads_tokens):
            yield replace(rows, texts=as_learned(rows.texts, type(encoder), settings))
            done += len(rows.keys)
            progress(stage, done, len(mine))

    training, validation = (
        Documents.encode(share(paths, keys, f"Encoding {role} documents"), encoder, census, scratch)
        for role, paths, keys in (
            ("training", files.arm, census.training),
            ("validation", files.whole, census.validation),
        )
    )
    (n_without,) = summed(accelerator, training is None)
    if training is None or n_without:
        raise BlackgramError(
            "The arm has too little text left to train on.\nFilter with a lower --ratio."
        )
    return training, validation


def _schedule(
    recipe: Recipe, census: Census, settings: TrainSettings, n_processes: int, started: float
) -> Schedule:
    """It follows from the raw documents, so that every arm gets the same steps."""
    if settings["steps"] is not None:
        steps, per_epoch = settings["steps"], math.ceil(settings["steps"] / recipe.epochs)
        if settings["epochs"] is None:
            per_epoch = max(per_epoch, min(steps, SHORTEST_EPOCH))
    else:
        one_pass = _one_pass(recipe, census)
        per_epoch = max(SHORTEST_EPOCH, math.ceil(one_pass / (recipe.batch_size * n_processes)))
        per_epoch = min(per_epoch, recipe.longest_epoch or per_epoch)
        steps = per_epoch * recipe.epochs
    limit = 60 * (settings["max_minutes"] or math.inf)
    deadlines = started + limit, started + limit * VALIDATION_GRACE
    return Schedule(
        steps, per_epoch, settings["patience"] or DEFAULT_PATIENCE, settings["seed"], *deadlines
    )


def _one_pass(recipe: Recipe, census: Census) -> int:
    """About how many windows the raw training documents have."""
    window_chars = recipe.window / recipe.units_per_token * Recipe.CHARS_PER_TOKEN
    n_windows = np.ceil(census.training_chars / window_chars)
    return len(n_windows) if recipe.sampling == "first" else int(n_windows.sum())
