"""The task for a batch of authors: their candidates and sentences in, each one's level out."""

from dataclasses import dataclass
from pathlib import Path

from .. import sql
from ..files import written_whole
from ..settings import FilterSettings
from .exchange import literal_paths, partition_files
from .workers import task_connection


@dataclass(frozen=True)
class MatchTask:
    folder: Path
    batch: int
    first_author: int
    last_author: int
    weights: tuple[Path, ...]  # of the buckets that these authors are in
    settings: FilterSettings
    memory: int

    @property
    def ngrams_file(self) -> Path:
        return self.folder / f"ngram-levels-{self.batch}.parquet"

    @property
    def output(self) -> Path:
        return self.folder / f"sentence-levels-{self.batch}.parquet"

    def __call__(self) -> None:
        sentences = partition_files(self.folder / "batches", "batch", self.batch)
        with (
            written_whole(self.output) as sentence_levels,
            written_whole(self.ngrams_file) as ngram_levels,
            task_connection(self.folder, self.memory) as connection,
        ):
            sql.run(connection, "views/ngrams_of")
            sql.run_folder(
                connection,
                "match",
                weights=literal_paths(self.weights),
                sentences=literal_paths(sentences),
                first_author=self.first_author,
                last_author=self.last_author,
                orders=self.settings.orders,
                ngram_levels=str(ngram_levels),
                sentence_levels=str(sentence_levels),
            )
