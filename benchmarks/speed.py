"""Speed, growth and scale, each beside an earlier commit and its other yardsticks, in one run.

    python benchmarks/speed.py blogs/part-*.parquet --news news.parquet [--only ingest filter ...]

The parts are Parquet files of about equal size, with author and text columns, in English. The news
has thousands of authors, most of them with one text.
"""

import argparse
import tempfile
from collections.abc import Callable
from operator import methodcaller
from pathlib import Path
from statistics import median

import generated
import polars as pl
import rivals
from measure import Measured, Version, apart, report

from blackgram import Database

INGEST_PARTS = 3
FEW_AUTHORS = 400
TURNS = 5
BY_WORKERS = ("Tokenizing", "Numbering", "Weighing", "Matching")


def first_row(database: Path, query: str) -> tuple:
    return apart(Database(database).sql, query).row(0)


def compare(what: str, ours: float, earlier: float) -> None:
    report(what, ours, f"earlier {earlier:.2f} s: {earlier / ours:.2f} times as fast")


def in_turns(
    timed: Callable[[Version], Measured], ours: Version, earlier: Version
) -> tuple[float, float]:
    """The median seconds of each. They alternate, so that a busy spell slows both."""
    turns = [[timed(one).seconds for one in (ours, earlier)] for _ in range(TURNS)]
    now, before = map(median, zip(*turns, strict=True))
    return now, before


def ingest(options: argparse.Namespace, ours: Version, earlier: Version) -> None:
    parts = options.parts[:INGEST_PARTS]
    now, before = in_turns(lambda one: one.afresh("ingest", *parts), ours, earlier)
    compare(f"ingest of {len(parts)} parts, {_n_tokens(ours):,} tokens", now, before)
    theirs = apart(rivals.spacy_seconds, parts)
    report("nlp.pipe with the sentencizer", theirs, f"{theirs / now:.1f} times ours")


def filter(options: argparse.Namespace, ours: Version, earlier: Version) -> None:
    def first_filter(version: Version) -> Measured:
        version.afresh("ingest", options.parts[0])
        return version.timed("filter")

    first, before = in_turns(first_filter, ours, earlier)
    compare("filter of one part", first, before)
    compare(
        "again, at another ratio",
        *(one.timed("filter", "--ratio", 0.1).seconds for one in (ours, earlier)),
    )
    n_tokens, fitting, sorting = apart(rivals.bucket_yardsticks, ours.database)
    what = f"TfidfVectorizer.fit_transform, {n_tokens:,} bucket tokens"
    report(what, fitting, f"{fitting / first:.1f} times ours")
    report("NumPy sorting three keys a token", sorting, f"ours is {first / sorting:.1f} times it")


def authors(options: argparse.Namespace, ours: Version, earlier: Version) -> None:
    few = ours.database.with_name("few.parquet")
    apart(_write_few_authors, options.news, few)
    for name, source in ((f"{FEW_AUTHORS} authors", few), ("all authors", options.news)):
        now, before = in_turns(methodcaller("run", source), ours, earlier)
        compare(f"run on the news, {name}, {_n_tokens(ours):,} tokens", now, before)


def _write_few_authors(source: Path, target: Path) -> None:
    rows = pl.read_parquet(source)
    few = rows["author"].unique().sort().sample(FEW_AUTHORS, seed=0)
    rows.filter(pl.col("author").is_in(few.implode())).write_parquet(target)


def growth(options: argparse.Namespace, ours: Version, earlier: Version) -> None:
    times: dict[str, list[float]] = {}
    for parts in (options.parts[:1], options.parts):
        for flags in (["--preset", "clean"], []):
            run, what = ours.run(*parts, *flags), " ".join(["run", *flags])
            report(f"{what}, {_n_tokens(ours):,} tokens", run.seconds, _sizes(run, ours))
            times.setdefault(what, []).append(run.seconds)
        times.setdefault("leaks", []).append(ours.timed("leaks").seconds)
    for what, (one, every) in times.items():
        report(f"{what}, all parts", every, f"{every / one:.1f} times one part's {one:.2f} s")
    compare("run, all parts", times["run"][-1], earlier.run(*options.parts).seconds)
    author, doc_id = first_row(
        ours.database, "select author, doc_id from removed_sentences order by author desc limit 1"
    )
    for query in (["ngrams", author], ["audit", "--doc", doc_id]):
        compare(f"lookup by {query[0]}", *in_turns(methodcaller("timed", *query), ours, earlier))


def demo(options: argparse.Namespace, ours: Version, earlier: Version) -> None:
    now, before = (one.timed("demo") for one in (ours, earlier))
    compare("demo", now.seconds, before.seconds)


def scale(options: argparse.Namespace, ours: Version, earlier: Version) -> None:
    corpus = ours.database.with_name("corpus")
    apart(generated.write_corpus, corpus, options.tokens)
    for name, version in (("ours", ours), ("earlier", earlier)):
        run = version.run(corpus, "--memory-limit", options.memory_limit)
        for stage, seconds in run.stages.items():
            report(stage, seconds)
        shared = sum(one for stage, one in run.stages.items() if stage.startswith(BY_WORKERS))
        note = f"{_sizes(run, version)}; {1 - shared / run.seconds:.0%} on the coordinator"
        report(f"{name}: run on {_n_tokens(ours):,} generated tokens", run.seconds, note)


def _n_tokens(version: Version) -> int:
    return first_row(version.database, "select n_tokens from corpora")[0]


def _sizes(run: Measured, version: Version) -> str:
    return f"peak {run.peak_gb:.2f} GB; database {version.database.stat().st_size / 1e9:.2f} GB"


def main() -> None:
    sections = {one.__name__: one for one in (ingest, filter, authors, growth, demo, scale)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", type=lambda path: Path(path).absolute(), nargs="+")
    parser.add_argument("--news", type=lambda path: Path(path).absolute(), required=True)
    parser.add_argument("--against", default="e0bb218", help="the earlier commit")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--tokens", type=int, default=400_000_000, help="of the generated corpus")
    parser.add_argument("--memory-limit", default="4GB", help="for the generated corpus")
    options = parser.parse_args()
    for name in options.only:
        print(name.capitalize())
        with tempfile.TemporaryDirectory() as scratch:
            ours = Version.at(Path(scratch) / "ours")
            sections[name](options, ours, Version.at(Path(scratch) / "earlier", options.against))


if __name__ == "__main__":
    main()
