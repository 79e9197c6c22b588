"""`train --data`: training on exported files, with no database."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import BlackgramError
from ...progress import Progress
from ...settings.training import BASELINE_NAMES, TrainSettings
from ..data.dataset import ArmFiles
from ..models.card import Card
from .trainer import train


@dataclass(frozen=True)
class Training:
    model: str
    folder: Path
    card: Card
    warnings: list[str]


def check_model_name(name: str) -> None:
    """It is also its folder's name."""
    if not re.fullmatch(r"\w[\w .+@=-]{0,99}", name):
        raise BlackgramError(
            f"--name {name!r} cannot be a folder's name.\n"
            "Use up to 100 letters, digits, dots and hyphens. --out says where the folder goes."
        )
    if name in BASELINE_NAMES:
        raise BlackgramError(f"{name} is a baseline's name.\nChoose another --name.")


def train_exported(
    data: Path,
    arm: str | None,
    name: str,
    out: Path | None,
    settings: TrainSettings,
    *,
    device: str,
    replace: bool,
    progress: Progress,
) -> Training | None:
    """None in all but the first of torchrun's processes."""
    check_model_name(name)
    folder = (out or Path(name)).absolute()
    files = ArmFiles.find(data, arm)
    card = train(files, folder, settings, device=device, replace_model=replace, progress=progress)
    return None if card is None else Training(name, folder, card, [])
