"""Speed, growth and scale, beside other libraries and, with --against, an earlier commit.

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
PAPERS_RULE = ("--ratio", 0.3)  # which asks for it at every commit
BY_WORKERS = ("Tokenizing", "Numbering", "Weighing", "Matching")


def first_row(database: Path, query: str) -> tuple:
    return apart(Database(database).sql, query).row(0)


def in_turns(
    what: str, timed: Callable[[Version], Measured], versions: list[Version], turns: int
) -> float:
    """Reports each one's median, and returns ours. They alternate, so a busy spell slows all."""
    times = [[timed(one).seconds for one in versions] for _ in range(turns)]
    ours, *earlier = map(median, zip(*times, strict=True))
    report(
        what, ours, "".join(f"earlier {one:.2f} s: {one / ours:.2f} times ours" for one in earlier)
    )
    return ours


def ingest(options: argparse.Namespace, versions: list[Version]) -> None:
    parts = options.parts[:INGEST_PARTS]
    now = in_turns(
        f"ingest of {len(parts)} parts",
        lambda one: one.afresh("ingest", *parts),
        versions,
        options.turns,
    )
    theirs = apart(rivals.spacy_seconds, parts)
    what = f"nlp.pipe with the sentencizer, {_n_tokens(versions[0]):,} tokens"
    report(what, theirs, f"{theirs / now:.1f} times ours")


def filter(options: argparse.Namespace, versions: list[Version]) -> None:
    def first_filter(version: Version) -> Measured:
        version.afresh("ingest", options.parts[0])
        return version.timed("filter", *PAPERS_RULE)

    first = in_turns("filter of one part", first_filter, versions, options.turns)
    in_turns(
        "again, at another ratio", methodcaller("timed", "filter", "--ratio", 0.1), versions, 1
    )
    n_tokens, fitting, sorting = apart(rivals.bucket_yardsticks, versions[0].database)
    what = f"TfidfVectorizer.fit_transform, {n_tokens:,} bucket tokens"
    report(what, fitting, f"{fitting / first:.1f} times ours")
    report("NumPy sorting three keys a token", sorting, f"ours is {first / sorting:.1f} times it")


def authors(options: argparse.Namespace, versions: list[Version]) -> None:
    few = versions[0].database.with_name("few.parquet")
    apart(_write_few_authors, options.news, few)
    for name, source in ((f"{FEW_AUTHORS} authors", few), ("all authors", options.news)):
        in_turns(
            f"run on the news, {name}",
            methodcaller("run", source, *PAPERS_RULE),
            versions,
            options.turns,
        )


def _write_few_authors(source: Path, target: Path) -> None:
    rows = pl.read_parquet(source)
    few = rows["author"].unique().sort().sample(FEW_AUTHORS, seed=0)
    rows.filter(pl.col("author").is_in(few.implode())).write_parquet(target)


def growth(options: argparse.Namespace, versions: list[Version]) -> None:
    for parts in (options.parts[:1], options.parts):
        for version in versions:
            for rule, flags in {"cleaner": ("--preset", "clean"), "paper's": PAPERS_RULE}.items():
                run = version.run(*parts, *flags)
                what = f"{version.folder.name}: run, {rule}, {_n_tokens(version):,} tokens"
                report(what, run.seconds, _sizes(run, version))
            report(f"{version.folder.name}: leaks", version.timed("leaks").seconds)
    author, doc_id = first_row(
        versions[0].database,
        "select author, doc_id from removed_sentences order by author desc limit 1",
    )
    for query in (["ngrams", author], ["audit", "--doc", doc_id]):
        in_turns(f"lookup by {query[0]}", methodcaller("timed", *query), versions, options.turns)


def demo(options: argparse.Namespace, versions: list[Version]) -> None:
    in_turns("demo", methodcaller("afresh", "demo"), versions, 1)


def scale(options: argparse.Namespace, versions: list[Version]) -> None:
    corpus = versions[0].database.with_name("corpus")
    apart(generated.write_corpus, corpus, options.tokens)
    for version in versions:
        run = version.run(corpus, *PAPERS_RULE, "--memory-limit", options.memory_limit)
        for stage, seconds in run.stages.items():
            report(stage, seconds)
        shared = sum(one for stage, one in run.stages.items() if stage.startswith(BY_WORKERS))
        note = f"{_sizes(run, version)}; {1 - shared / run.seconds:.0%} on the coordinator"
        report(
            f"{version.folder.name}: run on {_n_tokens(version):,} generated tokens",
            run.seconds,
            note,
        )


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
    parser.add_argument("--against", help="an earlier commit, to time in turns with this code")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--tokens", type=int, default=400_000_000, help="of the generated corpus")
    parser.add_argument("--memory-limit", default="4GB", help="for the generated corpus")
    parser.add_argument("--turns", type=int, default=1, help="to take the median of short jobs")
    options = parser.parse_args()
    for name in options.only:
        print(name.capitalize())
        with tempfile.TemporaryDirectory() as scratch:
            commits = {"ours": None} | ({"earlier": options.against} if options.against else {})
            versions = [Version.at(Path(scratch) / one, commit) for one, commit in commits.items()]
            sections[name](options, versions)


if __name__ == "__main__":
    main()
