"""A model folder's `model.json`: how the model was made. Reading it needs no torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...errors import BlackgramError, first_line
from ...settings.training import TrainSettings
from ..data.origin import Origin

FORMAT = 2
CARD_FILE = "model.json"
ENCODER_FILE = "encoder.json"
WEIGHTS_FILE = "weights.safetensors"
HASHES_FILE = "text-hashes.safetensors"
MODEL_FILES = (CARD_FILE, ENCODER_FILE, WEIGHTS_FILE, HASHES_FILE)


@dataclass(frozen=True)
class Card:
    identity: str
    origin: Origin
    settings: dict[str, Any]
    kind: str
    authors: list[str]
    epochs: list[dict[str, Any]]
    best_epoch: int
    ended_by: str  # steps, patience or max-minutes
    seconds: float

    @property
    def keeps_typography(self) -> bool:
        """Every model of format 1 does."""
        return self.settings.get("keep_typography", True)

    @classmethod
    def read(cls, folder: Path) -> "Card":
        try:
            fields = json.loads((folder / CARD_FILE).read_bytes())
            if (found := fields.pop("format")) > FORMAT:
                raise BlackgramError(
                    f"{folder} was written by a newer release (format {found}; this one reads up "
                    f"to {FORMAT}).\nUpgrade blackgram to load it."
                )
            return cls(**fields | {"origin": Origin(**fields["origin"])})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(folder, error) from error

    def write(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(json.dumps({"format": FORMAT} | asdict(self), indent=2))


def damaged(folder: Path, error: Exception) -> BlackgramError:
    return BlackgramError(
        f"{folder} is not a whole model folder: {first_line(error)}\n"
        "Name a folder that `blackgram train` wrote, or train the model again."
    )


def identity_in(folder: Path, origin: Origin, settings: TrainSettings) -> str:
    """A model of format 1 kept typography without being asked, so it serves either request."""
    if settings["keep_typography"] and not settings["replace"] and (folder / CARD_FILE).is_file():
        card, unasked = Card.read(folder), origin.identity(settings | {"keep_typography": False})
        if card.keeps_typography and card.identity == unasked:
            return unasked
    return origin.identity(settings)


def finished_card(folder: Path, identity: str, replace_model: bool) -> Card | None:
    """The model's card if this training is already done. Refuses to write over anything else."""
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or (names and not names & set(MODEL_FILES[1:])):
        raise BlackgramError(
            f"{folder} exists, and is not a model folder.\nChoose another --name or --out."
        )
    if replace_model or CARD_FILE not in names:
        return None
    card = Card.read(folder)
    if card.identity != identity:
        raise BlackgramError(
            f"{folder} holds a model with other data or settings.\n"
            "Choose another --name, or add --replace."
        )
    return card


def remove_model_files(folder: Path) -> None:
    """Whatever else a user keeps in the folder stays."""
    for name in MODEL_FILES:
        (folder / name).unlink(missing_ok=True)
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
