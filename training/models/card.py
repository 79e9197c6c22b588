"""How a folder's model was made, and whether its files are whole. Neither needs torch."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from ...errors import BlackgramError, first_line
from ...settings.training import TrainSettings
from ..data.origin import Origin
from ..encoders.pretrained import PUBLISHED_FILES

FORMAT = 2
CARD_FILE = "model.json"
ENCODER_FILE = "encoder.json"
WEIGHTS_FILE = "weights.safetensors"
HASHES_FILE = "text-hashes.safetensors"
CHECKSUMS_FILE = "checksums.json"
CHECKED_FILES = (CARD_FILE, ENCODER_FILE, WEIGHTS_FILE, HASHES_FILE)
MODULES_FILE = "modules.json"  # only sentence-transformers reads it
MODEL_FILES = (*CHECKED_FILES, CHECKSUMS_FILE, MODULES_FILE)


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
            raise damaged(folder, f"{CARD_FILE}: {first_line(error)}") from error

    def write(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(json.dumps({"format": FORMAT} | asdict(self), indent=2))


def is_model_folder(folder: Path) -> bool:
    """Ours, or anyone else's."""
    return any((folder / name).is_file() for name in (CARD_FILE, *PUBLISHED_FILES))


def damaged(folder: Path, cause: str) -> BlackgramError:
    return BlackgramError(
        f"{folder} is not a whole model folder: {cause}\n"
        "Copy it again from where `blackgram train` wrote it, or delete it and train again."
    )


def write_checksums(folder: Path) -> None:
    checksums = {name: _checksum(folder / name) for name in CHECKED_FILES}
    (folder / CHECKSUMS_FILE).write_text(json.dumps(checksums, indent=2))


def check_files(folder: Path) -> None:
    """The first releases wrote no checksums, so their files need only be readable to the end."""
    path = checksums = folder / CHECKSUMS_FILE
    try:
        stored = json.loads(checksums.read_bytes()) if checksums.exists() else None
        if stored is not None:
            stored = {name: stored[name] for name in CHECKED_FILES}
        for name in CHECKED_FILES:
            found = _checksum(path := folder / name)
            if stored and found != stored[name]:
                raise ValueError(f"it does not match {CHECKSUMS_FILE}.")
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise damaged(folder, f"{path.name}: {first_line(error)}") from error


def _checksum(path: Path) -> str:
    """JSON counts by its values, since git and editors change its line ends and spacing."""
    if path.suffix == ".json":
        values = json.dumps(json.loads(path.read_bytes()), sort_keys=True)
        return hashlib.sha256(values.encode()).hexdigest()
    # Opening it as safetensors finds a file that is cut off.
    with path.open("rb") as file, safe_open(path, "numpy"):
        return hashlib.file_digest(file, "sha256").hexdigest()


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
    if folder.is_file() or (names and not names & set(CHECKED_FILES[1:])):
        raise BlackgramError(
            f"{folder} exists, and is not a model folder.\nChoose another --name or --out."
        )
    if replace_model or CARD_FILE not in names:
        return None
    card = Card.read(folder)
    check_files(folder)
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
