"""`train`: training on an arm of a stored corpus. The database is closed while the model trains."""

from pathlib import Path

from ...errors import BlackgramError
from ...etl.store.corpora import find_corpus
from ...etl.store.warehouse import Warehouse
from ...files import user_path
from ...notices import Notice
from ...progress import Progress
from ...settings.encoders import encoder_named
from ...settings.training import TrainSettings
from ..data.dataset import ArmFiles
from ..data.overlap import overlaps_with
from ..data.prepare import origin_of, prepare
from ..encoders.base import encoder_class
from ..models.card import Card, finished_card, identity_in
from ..models.devices import pick_device
from ..models.registry import models_folder, record_model, stored_models
from .devices import is_under_torchrun
from .former_default import settings_in
from .from_files import Training, check_model_name
from .groundwork import Groundwork
from .trainer import scratch_folder, train


def train_stored(
    warehouse: Warehouse, name: str, given: TrainSettings, progress: Progress
) -> Training:
    check_model_name(name)
    folder = user_path(given.get("out") or models_folder(warehouse) / name).absolute()
    settings, notices = settings_in(folder, given)
    with warehouse.read() as connection:
        origin = origin_of(connection, settings)
        overlaps = overlaps_with(connection, find_corpus(connection, origin.corpus), wholes=False)
    identity, replace = identity_in(folder, origin, settings), settings["replace"]
    entry = stored_models(warehouse).get(name)
    if entry and entry.identity != identity and not replace:
        raise BlackgramError(
            f"There is already a model named {name}, with other data or settings.\n"
            "Choose another --name, or add --replace."
        )
    if finished_card(folder, identity, replace) is None:
        train_arm(warehouse, folder, None, settings, progress)
    record_model(warehouse.waiting(progress), name, folder)
    notices += [
        Notice("overlap", one, "It is not unseen for this model.") for one in overlaps.values()
    ]
    return Training(name, folder, Card.read(folder), notices=notices)


def train_arm(
    warehouse: Warehouse,
    folder: Path,
    exports: Path | None,
    settings: TrainSettings,
    progress: Progress,
    groundwork: Groundwork | None = None,
) -> None:
    """The arm is exported into `exports`, or else beside the checkpoint and deleted with it."""
    if is_under_torchrun():
        raise BlackgramError(
            "Several processes cannot share the database.\n"
            "Run `blackgram prepare DIR` first, and give torchrun `train --data DIR`."
        )
    # Mistakes are refused before the export.
    pick_device(settings["device"])
    encoder_class(encoder_named(settings["encoder"]).kind).check(settings)
    exports = exports or scratch_folder(folder)
    prepare(warehouse, exports, settings, progress)
    files = ArmFiles.find(exports, settings["arm"])
    train(files, folder, {**settings, "replace": True}, progress, groundwork)
