"""Speed, growth and scale, each beside its yardstick in the same run.

    python benchmarks/speed.py blogs/part-*.parquet [--only ingest filter growth clean scale]

The parts are Parquet files of about equal size, with author and text columns, in English.
"""

import argparse
import tempfile
from pathlib import Path

import generated
import rivals
from measure import Measured, apart, blackgram, report

from blackgram import Database

INGEST_PARTS = 3


def first_row(database: Path, query: str) -> tuple:
    return apart(Database(database).sql, query).row(0)


def ingest(options: argparse.Namespace, database: Path) -> None:
    parts = options.parts[:INGEST_PARTS]
    ours = blackgram("ingest", *parts, "--db", database).seconds
    (n_tokens,) = first_row(database, "select n_tokens from corpora")
    print(f"Ingest of {len(parts)} parts, {n_tokens:,} tokens")
    report("blackgram ingest", ours)
    for processes in (1, 2):
        theirs = apart(rivals.spacy_seconds, parts, processes)
        what = f"nlp.pipe with the sentencizer, n_process={processes}"
        report(what, theirs, f"{theirs / ours:.1f} times ours")


def filter(options: argparse.Namespace, database: Path) -> None:
    blackgram("ingest", options.parts[0], "--db", database)
    print("Filter of one part")
    times = []
    for ratio in (0.3, 0.1, 0.5):
        times.append(blackgram("filter", "--ratio", ratio, "--db", database).seconds)
        (achieved,) = first_row(database, "select achieved_ratio from filter_runs where latest")
        note = f"removes {achieved:.3%}, in {times[-1] / times[0]:.2f} of the first run's time"
        report(f"blackgram filter --ratio {ratio}", times[-1], note)
    n_tokens, fitting, sorting = apart(rivals.bucket_yardsticks, database)
    what = f"TfidfVectorizer.fit_transform, {n_tokens:,} bucket tokens"
    report(what, fitting, f"{fitting / times[0]:.1f} times ours")
    report(
        "NumPy sorting three keys a token", sorting, f"ours is {times[0] / sorting:.1f} times it"
    )


def growth(options: argparse.Namespace, database: Path) -> None:
    print("Growth: ingest, filter and export")
    runs: list[Measured] = []
    for parts in (options.parts[:1], options.parts):
        database.unlink(missing_ok=True)
        runs.append(_run(database, *parts))
        factor = runs[-1].seconds / runs[0].seconds
        note = f"{factor:.1f} times the first; {_sizes(runs[-1], database)}"
        report(f"blackgram run, {len(parts)} of {len(options.parts)} parts", runs[-1].seconds, note)
    author, doc_id = first_row(
        database, "select author, doc_id from removed_sentences order by author desc limit 1"
    )
    for name, query in {"ngrams AUTHOR": [author], "audit --doc": ["--doc", doc_id]}.items():
        tries = [blackgram(name.split()[0], *query, "--db", database).seconds for _ in range(5)]
        report(f"blackgram {name}, median of 5", sorted(tries)[2])


def clean(options: argparse.Namespace, database: Path) -> None:
    print("The clean preset beside the paper's rule: ingest, filter and export")
    for flags in ([], ["--preset", "clean"]):
        database.unlink(missing_ok=True)
        run = _run(database, *options.parts, *flags)
        report(f"blackgram run {' '.join(flags)}", run.seconds, _sizes(run, database))


def scale(options: argparse.Namespace, database: Path) -> None:
    corpus = database.with_name("corpus")
    apart(generated.write_corpus, corpus, options.tokens)
    limit = ("--memory-limit", options.memory_limit)
    run = _run(database, corpus, *limit)
    totals = "select n_tokens, n_documents, (select max(bucket) from bucket_authors) from corpora"
    print(
        "Generated: {:,} tokens, {:,} documents, {:,} buckets".format(*first_row(database, totals))
    )
    for stage, seconds in run.stages.items():
        report(stage, seconds)
    report(f"blackgram run {' '.join(limit)}", run.seconds, _sizes(run, database))


def _run(database: Path, *args: object) -> Measured:
    return blackgram("run", *args, "--out", database.with_name("out.parquet"), "--db", database)


def _sizes(run: Measured, database: Path) -> str:
    return f"peak {run.peak_gb:.2f} GB; database {database.stat().st_size / 1e9:.2f} GB"


def main() -> None:
    sections = {section.__name__: section for section in (ingest, filter, growth, clean, scale)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--tokens", type=int, default=400_000_000, help="of the generated corpus")
    parser.add_argument("--memory-limit", default="4GB", help="for the generated corpus")
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](options, Path(scratch) / "db.duckdb")


if __name__ == "__main__":
    main()
