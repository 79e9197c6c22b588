"""`train --data`: training on exported files, with no database."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import BlackgramError
from ...files import user_path
from ...notices import Noticed
from ...progress import Progress
from ...settings.encoders import BASELINES
from ...settings.training import TrainSettings
from ..data.dataset import ArmFiles
from ..models.card import Card
from .former_default import settings_in
from .trainer import train


@dataclass(frozen=True)
class Training(Noticed):
    model: str
    folder: Path
    card: Card


def check_model_name(name: str) -> None:
    """It is also its folder's name."""
    if not re.fullmatch(r"\w[\w .+@=-]{0,99}", name):
        raise BlackgramError(
            f"--name {name!r} cannot be a folder's name.\n"
            "Use up to 100 letters, digits, dots and hyphens. --out says where the folder goes."
        )
    if name in BASELINES:
        raise BlackgramError(f"{name} is a baseline's name.\nChoose another --name.")


def train_exported(
    data: Path, name: str, given: TrainSettings, progress: Progress
) -> Training | None:
    """None in all but the first of torchrun's processes."""
    check_model_name(name)
    folder = user_path(given.get("out") or name).absolute()
    settings, notices = settings_in(folder, given)
    card = train(ArmFiles.find(data, given.get("arm")), folder, settings, progress)
    return None if card is None else Training(name, folder, card, notices=notices)
