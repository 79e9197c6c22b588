"""What a data engineer would otherwise run: datatrove's MinHash, sentence dedup and PII formatter.

python benchmarks/datatrove_peer.py SOURCE.parquet OUT.parquet

It has its default settings and two workers, and is given the corpus as a file for each of them.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline import dedup
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.formatters import PIIFormatter
from datatrove.pipeline.readers import ParquetReader
from datatrove.pipeline.writers import ParquetWriter

N_WORKERS = 2


def main(source: str, out: str, scratch: Path) -> None:
    def at(name: str) -> str:
        return str(scratch / name)

    rows = pl.read_parquet(source, columns=["doc_id", "author", "text"])
    (scratch / "raw").mkdir()
    for number in range(N_WORKERS):
        rows[number::N_WORKERS].write_parquet(scratch / f"raw/{number}.parquet")
    raw, single = ParquetReader(at("raw"), id_key="doc_id"), ParquetReader(at("single"))
    config = dedup.SentDedupConfig()
    stages = [
        (N_WORKERS, raw, minhash.MinhashDedupSignature(at("hashes"))),
        (minhash.MinhashConfig().num_buckets, minhash.MinhashDedupBuckets(at("hashes"), at("met"))),
        (1, minhash.MinhashDedupCluster(at("met"), at("copies"))),
        (N_WORKERS, raw, minhash.MinhashDedupFilter(at("copies")), ParquetWriter(at("single"))),
        (N_WORKERS, single, dedup.SentenceDedupSignature(at("sentences"), config=config)),
        (1, dedup.SentenceFindDedups(at("sentences"), at("repeats"))),
        (
            N_WORKERS,
            single,
            dedup.SentenceDedupFilter(at("repeats")),
            PIIFormatter(),
            ParquetWriter(at("clean")),
        ),
    ]
    for number, (n_tasks, *steps) in enumerate(stages):
        LocalPipelineExecutor(steps, n_tasks, N_WORKERS, logging_dir=at(f"log-{number}")).run()
    clean = pl.read_parquet(scratch / "clean/*.parquet")
    clean.select("text", pl.col("metadata").struct["author"], doc_id="id").write_parquet(out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:], Path(folder))
