"""Where an arm's documents came from. It travels with the export, and then with the model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...errors import BlackgramError
from ...settings import digest, resolved
from ...settings.encoders import encoder_named
from ...settings.training import FitSettings, identifying


@dataclass(frozen=True)
class Origin:
    arm: str | None
    fingerprint: str  # of the arm's contents
    lang: str = "en"
    corpus: str | None = None
    corpus_fingerprint: str | None = None
    run: str | None = None
    ratio: float | None = None
    distortion: dict[str, Any] | None = None  # what the arm's rewriter learned
    other_columns: str | None = None  # a digest of their values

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

    def identity(self, settings: FitSettings) -> str:
        """Equal for two trainings that would give the same model."""
        path = settings["vectors"]
        vectors = path and (Path(path).name, Path(path).stat().st_size)
        fit = {**resolved(FitSettings, settings), "vectors": vectors}
        if encoder_named(settings["encoder"]).reads_sources:
            return digest(self.arm, self.fingerprint, self.other_columns, fit)
        return digest(self.arm, self.fingerprint, identifying(fit | {"source_column": None}))
