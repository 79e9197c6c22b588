"""An arm of a stored corpus, as the Parquet files that the trainer reads."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import cast

import pyarrow as pa
import pyarrow.parquet as pq

from ... import sql
from ...errors import BlackgramError
from ...etl.arms.distortion import Distortion
from ...etl.output.export import stage_cuts
from ...etl.output.targets import check_target, protected_paths
from ...etl.store.corpora import Corpus, find_corpus
from ...etl.store.runs import Run, find_run, stored_runs
from ...etl.store.warehouse import Warehouse
from ...files import written_whole
from ...progress import Progress
from ...settings.etl import DEFAULT_CORPUS, Arm, DistortionSettings, check_choice, check_range
from ...settings.training import ARMS_OF_A_RUN, TrainingArm, digest
from ...sql import Connection
from .origin import Origin
from .texts import TOKEN_LISTS, Texts

BATCH_TOKENS = 2_000_000
SCHEMA = pa.schema(
    dict.fromkeys(("doc_id", "author", "text"), pa.large_string()) | {"tokens": TOKEN_LISTS}
)


@dataclass(frozen=True)
class ArmChoice:
    """Without a run or a corpus, the latest run and its corpus are meant."""

    arm: str = "filtered"
    run: str | None = None
    corpus: str | None = None
    seed: int = 0  # of the random arm's draw
    distortion: DistortionSettings = field(default_factory=DistortionSettings)

    def __post_init__(self) -> None:
        check_choice("--arm", self.arm, TrainingArm)
        check_range("--seed", self.seed, 0)

    def source(self, connection: Connection) -> tuple[Corpus, Run | None]:
        if self.arm not in ARMS_OF_A_RUN and self.run is None:
            latest = [run.corpus for run in stored_runs(connection).values()]
            return find_corpus(connection, self.corpus or [DEFAULT_CORPUS, *latest][-1]), None
        run = find_run(connection, self.run, self.corpus)
        if self.arm not in ARMS_OF_A_RUN:
            return find_corpus(connection, run.corpus), None
        if run.stale:
            raise BlackgramError(
                f"The corpus {run.corpus} has changed since the run {run.name}, so its arms would "
                "not be of the same documents.\nRun `blackgram filter` again."
            )
        return find_corpus(connection, run.corpus), run

    def origin(self, connection: Connection) -> Origin:
        corpus, run = self.source(connection)
        origin = Origin(
            self.arm, corpus.fingerprint, corpus.settings.lang, corpus.name, corpus.fingerprint
        )
        if run is not None:
            removed = sql.row(connection, "arms/run_fingerprint", run_key=run.key)
            draw = self.seed if self.arm == "random" else None
            fingerprint = digest(corpus.fingerprint, removed, draw)
            return replace(origin, fingerprint=fingerprint, run=run.name, ratio=run.ratio)
        if self.arm == "distorted":
            distortion = asdict(Distortion.of_corpus(connection, corpus.key, self.distortion))
            fingerprint = digest(corpus.fingerprint, distortion)
            return replace(origin, fingerprint=fingerprint, distortion=distortion)
        return origin


def prepare(
    warehouse: Warehouse, folder: Path, choice: ArmChoice, progress: Progress
) -> list[Path]:
    """Write the arm and the raw arm into a folder, unless they are already there."""
    paths = []
    with warehouse.read() as connection:
        corpus, _ = choice.source(connection)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BlackgramError(
                f"The folder {folder} cannot be made: {error.strerror}.\nName another."
            ) from error
        choices = {"raw": ArmChoice("raw", corpus=corpus.name), choice.arm: choice}
        for arm, one in choices.items():
            path, origin = folder / f"{arm}.parquet", one.origin(connection)
            check_target(path, protected_paths(warehouse, connection))
            if origin != Origin.beside(path) or not path.exists():
                path.with_suffix(".json").unlink(missing_ok=True)
                _write(connection, path, origin, one.seed, progress)
                origin.write_beside(path)
            paths.append(path)
    return paths


def _write(
    connection: Connection, path: Path, origin: Origin, seed: int, progress: Progress
) -> None:
    arm = origin.arm if origin.run else "raw"
    keys = vars(stage_cuts(connection, cast(Arm, arm), origin.run, origin.corpus, seed))
    batches = sql.rows(connection, "arms/batches", **keys, batch_tokens=BATCH_TOKENS)
    with written_whole(path) as partial, pq.ParquetWriter(partial, SCHEMA) as writer:
        for done, batch in enumerate(batches):
            progress(f"Exporting the {origin.arm} arm", done, len(batches))
            documents = sql.frame(connection, "arms/tokenized", **keys, **batch)
            table = documents.to_arrow().cast(SCHEMA)
            if origin.distortion is not None:
                texts = Texts(table["text"].to_pylist()).as_read_by(origin.lang, origin.distortion)
                columns = [table["doc_id"], table["author"], texts.strings, texts.tokens]
                table = pa.table(columns, schema=SCHEMA)
            writer.write_table(table)
