"""Where an arm's documents came from. It travels with the export, and then with the model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, get_args

from ...errors import BlackgramError
from ...settings.training import TrainingArm, TrainSettings, digest


@dataclass(frozen=True)
class Origin:
    ARMS: ClassVar[tuple[str, ...]] = get_args(TrainingArm)

    arm: str | None
    fingerprint: str  # of the arm's contents
    lang: str = "en"
    corpus: str | None = None
    corpus_fingerprint: str | None = None
    run: str | None = None
    ratio: float | None = None
    distortion: dict[str, Any] | None = None

    @classmethod
    def beside(cls, parquet: Path) -> "Origin | None":
        path = parquet.with_suffix(".json")
        try:
            return cls(**json.loads(path.read_bytes())) if path.exists() else None
        except (ValueError, TypeError) as error:
            raise BlackgramError(
                f"{path} does not describe an arm: {error}\nRun `blackgram prepare` again."
            ) from error

    def write_beside(self, parquet: Path) -> None:
        parquet.with_suffix(".json").write_text(json.dumps(asdict(self), indent=2))

    def identity(self, settings: TrainSettings) -> str:
        """Equal for two trainings that would give the same model."""
        vectors = settings.vectors and (
            Path(settings.vectors).name,
            Path(settings.vectors).stat().st_size,
        )
        return digest(self.arm, self.fingerprint, asdict(settings) | {"vectors": vectors})
