"""The database's list of models: finding one by its name, recording it and dropping it."""

import json
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ... import sql
from ...errors import BlackgramError
from ...etl.store.drop import DropResult, check_droppable
from ...etl.store.warehouse import Warehouse
from ...settings.encoders import BASELINES
from ...settings.implementations import implementation
from ..data.texts import StyleModel
from .card import CARD_FILE, HASHES_FILE, Card, is_model_folder, remove_model_files
from .published import PublishedModel

HUB_NAME = re.compile(r"(\w[\w-]*)/\w[\w.-]*", re.ASCII)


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
    name: str = "",
) -> StyleModel:
    """A baseline, else a model of that name in the database, in that folder, or on the Hub.

    With `as_given`, it leaves the texts' typography to the caller.
    """
    if isinstance(model, str) and model in BASELINES:
        return implementation(BASELINES[model])()
    found, folder = find_model(model, warehouse)
    if folder is None:
        return PublishedModel.load(str(model), device, name or found)
    from .trained import TrainedModel

    return replace(TrainedModel.load(folder, device, name or found), reads_as_given=as_given)


def find_model(model: str | Path, warehouse: Warehouse | None) -> tuple[str, Path | None]:
    """A model's name, and its folder if blackgram trained it."""
    stored = stored_models(warehouse) if warehouse and warehouse.path.exists() else {}
    taken = [*stored, *BASELINES]
    if isinstance(model, str) and model in stored:
        return model, stored[model].folder.resolve()
    if isinstance(model, str) and (model in BASELINES or _is_hub_name(model)):
        return model, None
    folder, path = Path(model).resolve(), Path(model).as_posix()
    if not model or not is_model_folder(folder):
        raise BlackgramError(
            f"There is no model named {model}, and no model folder at that path.\n"
            f"Train one with `blackgram train`, or choose from: {', '.join(taken)}. "
            "A Hugging Face name has its owner in front, as in FacebookAI/roberta-base."
        )
    if not any((folder / ours).is_file() for ours in (CARD_FILE, HASHES_FILE)):
        return str(folder) if path in taken else path, None
    names = [name for name, entry in stored.items() if entry.folder.resolve() == folder]
    return next(iter(names), str(folder) if folder.name in taken else folder.name), folder


def _is_hub_name(model: str) -> bool:
    """A slip in a name of ours, or in a path into a folder that is here, never goes to the Hub."""
    found = HUB_NAME.fullmatch(model)
    return found is not None and not Path(found[1]).is_dir()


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
