"""A command that names no encoder still means what it finished under the former default."""

from pathlib import Path

from ...notices import Notice
from ...settings import resolved
from ...settings.training import DEFAULT_ENCODER, FORMER_DEFAULT_ENCODER, TrainSettings
from ..models.card import CARD_FILE, ENCODER_FILE, Card


def former_default(name: str, cure: str) -> Notice:
    return Notice(
        "former-default",
        f"{name} keeps the encoder {FORMER_DEFAULT_ENCODER}, although the default is now "
        f"{DEFAULT_ENCODER}.",
        cure,
    )


def settings_in(folder: Path, given: TrainSettings) -> tuple[TrainSettings, list[Notice]]:
    """Every setting of a training that ends in this folder."""
    is_left_open = given.get("encoder") is None and not given.get("replace")
    has_model = all((folder / name).is_file() for name in (CARD_FILE, ENCODER_FILE))
    if is_left_open and has_model and Card.read(folder).kind == FORMER_DEFAULT_ENCODER:
        cure = f"To train {DEFAULT_ENCODER}, choose another --name, or add --replace."
        kept = resolved(TrainSettings, given, {"encoder": FORMER_DEFAULT_ENCODER})
        return kept, [former_default(f"The model {folder.name}", cure)]
    return resolved(TrainSettings, given), []
