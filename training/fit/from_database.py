"""`train`: training on an arm of a stored corpus. The database is closed while the model trains."""

from pathlib import Path

from ...errors import BlackgramError
from ...etl.store.waiting import WaitingWarehouse
from ...etl.store.warehouse import Warehouse
from ...progress import Progress
from ...settings.training import TrainSettings
from ..data.dataset import ArmFiles
from ..data.overlap import overlaps_with
from ..data.prepare import ArmChoice, prepare
from ..encoders.catalog import encoder_class
from ..models.card import Card, finished_card
from ..models.registry import models_folder, record_model, stored_models
from .devices import is_under_torchrun, pick_device
from .from_files import Training, check_model_name
from .trainer import scratch_folder, train


def train_stored(
    warehouse: Warehouse,
    choice: ArmChoice,
    name: str,
    out: Path | None,
    settings: TrainSettings,
    *,
    device: str,
    replace: bool,
    progress: Progress,
) -> Training:
    check_model_name(name)
    choice.distortion.check_used_by((choice.arm,))
    folder = (out or models_folder(warehouse) / name).absolute()
    with warehouse.read() as connection:
        identity = choice.origin(connection).identity(settings)
        overlaps = overlaps_with(connection, choice.source(connection)[0], wholes=False)
    entry = stored_models(warehouse).get(name)
    if entry and entry.identity != identity and not replace:
        raise BlackgramError(
            f"There is already a model named {name}, with other data or settings.\n"
            "Choose another --name, or add --replace."
        )
    if finished_card(folder, identity, replace) is None:
        train_arm(warehouse, choice, folder, None, settings, device, progress)
    record_model(WaitingWarehouse.of(warehouse, progress), name, folder)
    warnings = [f"{overlap}\nIt is not unseen for this model." for overlap in overlaps.values()]
    return Training(name, folder, Card.read(folder), warnings)


def train_arm(
    warehouse: Warehouse,
    choice: ArmChoice,
    folder: Path,
    exports: Path | None,
    settings: TrainSettings,
    device: str,
    progress: Progress,
) -> None:
    """The arm is exported into `exports`, or else beside the checkpoint and deleted with it."""
    if is_under_torchrun():
        raise BlackgramError(
            "Several processes cannot share the database.\n"
            "Run `blackgram prepare DIR` first, and give torchrun `train --data DIR`."
        )
    # Mistakes are refused before the export.
    pick_device(device)
    encoder_class(settings.encoder).check(settings)
    exports = exports or scratch_folder(folder)
    prepare(warehouse, exports, choice, progress)
    files = ArmFiles.find(exports, choice.arm)
    train(files, folder, settings, device=device, replace_model=True, progress=progress)
