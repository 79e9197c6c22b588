"""The database's list of models: finding one by its name, recording it and dropping it."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ... import sql
from ...errors import BlackgramError
from ...etl.store.drop import DropResult, check_droppable
from ...etl.store.warehouse import Warehouse
from ...settings.encoders import BASELINES
from ...settings.implementations import implementation
from ..data.texts import StyleModel
from .card import CARD_FILE, Card, remove_model_files


@dataclass(frozen=True)
class Entry:
    folder: Path
    identity: str
    seconds: float  # tells apart two trainings with the same data and settings


def models_folder(warehouse: Warehouse) -> Path:
    return warehouse.path.with_name(f"{warehouse.path.stem}.models")


def stored_models(warehouse: Warehouse) -> dict[str, Entry]:
    with warehouse.read() as connection:
        return {
            found["model"]: Entry(
                warehouse.path.parent / found["folder"], found["identity"], found["seconds"]
            )
            for found in sql.rows(connection, "training/models/list")
        }


def load_model(
    model: str | Path,
    warehouse: Warehouse | None = None,
    device: str = "auto",
    *,
    as_given: bool = False,
) -> StyleModel:
    """A baseline, else a model of that name in the database, else the model in that folder.

    With `as_given`, it leaves the texts' typography to the caller.
    """
    if isinstance(model, str) and model in BASELINES:
        return implementation(BASELINES[model])()
    from .trained import TrainedModel

    name, folder = find_model(model, warehouse)
    return replace(TrainedModel.load(folder, device, name), reads_as_given=as_given)


def find_model(model: str | Path, warehouse: Warehouse | None) -> tuple[str, Path]:
    """A trained model's name and folder."""
    stored = stored_models(warehouse) if warehouse and warehouse.path.exists() else {}
    if isinstance(model, str) and model in stored:
        return model, stored[model].folder
    folder = Path(model).resolve()
    if not model or not (folder / CARD_FILE).is_file():
        raise BlackgramError(
            f"There is no model named {model}, and no model folder at that path.\n"
            f"Train one with `blackgram train`, or choose from: {', '.join([*stored, *BASELINES])}."
        )
    names = [name for name, entry in stored.items() if entry.folder.resolve() == folder]
    is_taken = folder.name in stored or folder.name in BASELINES
    return next(iter(names), str(folder) if is_taken else folder.name), folder


def record_model(warehouse: Warehouse, name: str, folder: Path) -> None:
    """Scores of an earlier model of that name go with it."""
    card, entry = Card.read(folder), stored_models(warehouse).get(name)
    home, folder = warehouse.path.parent.resolve(), folder.resolve()
    if entry and entry.folder.resolve() == folder and entry.seconds == card.seconds:
        return
    with warehouse.write() as connection:
        sql.run(connection, "training/models/delete", model=name)
        sql.run(
            connection,
            "training/models/add",
            **asdict(card) | asdict(card.origin) | {"settings": json.dumps(card.settings)},
            model=name,
            folder=(folder.relative_to(home) if folder.is_relative_to(home) else folder).as_posix(),
            encoder=card.settings["encoder"],
            seed=card.settings["seed"],
            n_authors=len(card.authors),
            steps=card.epochs[-1]["steps"],
            created_at=sql.utc_now(),
        )


def drop_model(warehouse: Warehouse, name: str, force: bool) -> DropResult:
    """With its scores; and with its files, unless the user chose their folder."""
    stored = stored_models(warehouse)
    with warehouse.write() as connection:
        check_droppable(connection, "model", name, list(stored), force)
        sql.run(connection, "training/models/delete", model=name)
    if stored[name].folder.resolve().parent == models_folder(warehouse).resolve():
        remove_model_files(stored[name].folder)
    return DropResult([f"model {name}"])
