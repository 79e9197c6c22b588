"""Speed, memory and scale, beside other libraries and, with --against, an earlier commit.

    pip install datatrove lambdag orjson 'xxhash<4'
    python benchmarks/speed.py CORPORA [--against COMMIT] [--only senate bloggers ...]

CORPORA holds senate-press.parquet, federalist.parquet, reuters-c50.parquet, news/reference.parquet
and blogs/reference/part-0.parquet to part-9.parquet.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from statistics import median

import many_files
import polars as pl
import rivals
from measure import Measured, Version, apart, report

from blackgram import Database

INGEST_PARTS = 3
CLEANER, PAPERS_RULE = ("--preset", "clean"), ("--ratio", 0.3)  # which ask for them at every commit
HERE = Path(__file__).parent


def first_row(database: Path, query: str) -> tuple:
    return apart(Database(database).sql, query).row(0)


def in_turns(
    what: str, timed: Callable[[Version], Measured], versions: list[Version], turns: int
) -> float:
    """Reports each one's median, and returns ours. They alternate, so a busy spell slows all."""
    found = zip(*([timed(one) for one in versions] for _ in range(turns)), strict=True)
    (ours, peak), *earlier = (
        (median(one.seconds for one in own), max(one.peak_gb for one in own)) for own in found
    )
    notes = [
        f"earlier {one:.1f} s, {gb:.2f} GB: {one / ours:.2f} times ours" for one, gb in earlier
    ]
    report(what, ours, "; ".join([f"peak {peak:.2f} GB", *notes]))
    return ours


def senate(options: argparse.Namespace, versions: list[Version]) -> None:
    source, ours = options.corpora / "senate-press.parquet", versions[0]
    timed = partial(in_turns, versions=versions, turns=options.turns)
    timed("run by the paper's rule", methodcaller("run", source, *PAPERS_RULE))
    seconds = timed("run with the cleaner", methodcaller("run", source, *CLEANER))
    timed("apply", methodcaller("timed", "apply", source, "--out", "applied.parquet"))
    command = [
        sys.executable,
        HERE / "datatrove_peer.py",
        source,
        ours.folder / "datatrove.parquet",
    ]
    theirs = rivals.seconds_of(partial(subprocess.run, command, check=True, capture_output=True))
    report("datatrove, with two workers", theirs, f"{theirs / seconds:.1f} times ours")
    apart(_print_leaks, ours.database, ours.folder / "out.parquet", command[-1])


def _print_leaks(database: Path, *sources: Path) -> None:
    found = Database(database).leaks(*sources).versions
    for name, leak, names, kept in found[
        "version", "ten_phrases", "name_left", "tokens_kept"
    ].rows():
        kept = "" if kept is None else f", words kept {kept:.3f}"
        print(f"  {Path(name).stem}: ten phrases {leak:.3f}, names {names:.3f}{kept}", flush=True)


def bloggers(options: argparse.Namespace, versions: list[Version]) -> None:
    for parts in (options.parts[:1], options.parts):
        what = f"{len(parts)} of the parts"
        in_turns(
            f"run with the cleaner, {what}", methodcaller("run", *parts, *CLEANER), versions, 1
        )
        in_turns(f"leaks, {what}", methodcaller("timed", "leaks"), versions, 1)
    print(f"  The database has {versions[0].database.stat().st_size / 1e9:.2f} GB.")
    query = "select ten_phrases, tokens_kept from leaks where run is not null"
    print("  Ten phrases {:.3f}, words kept {:.3f}".format(*first_row(versions[0].database, query)))


def tenth(options: argparse.Namespace, versions: list[Version]) -> None:
    """What the whole Senate leaks after a run on all of it, and after runs on a tenth."""
    source, ours = options.corpora / "senate-press.parquet", versions[0]
    apart(_write_tenths, source, ours.folder)
    outs = []
    for sample in (source, ours.folder / "documents.parquet", ours.folder / "authors.parquet"):
        ours.afresh("run", sample)
        outs.append(ours.folder / f"after-{sample.name}")
        done = ours.timed("apply", source, "--out", outs[-1])
        report(f"apply after a run on {sample.name}", done.seconds, f"peak {done.peak_gb:.2f} GB")
    ours.afresh("ingest", source)
    apart(_print_leaks, ours.database, *outs)


def _write_tenths(source: Path, folder: Path) -> None:
    rows = pl.read_parquet(source)
    rows.sample(fraction=0.1, seed=0).write_parquet(folder / "documents.parquet")
    few = rows["author"].unique().sort().sample(fraction=0.1, seed=0)
    rows.filter(pl.col("author").is_in(few.implode())).write_parquet(folder / "authors.parquet")


def files(options: argparse.Namespace, versions: list[Version]) -> None:
    many_files.measure(versions[0], options.tokens, options.compared)


def answers(options: argparse.Namespace, versions: list[Version]) -> None:
    papers = options.corpora / "federalist.parquet"
    known = "--known", papers, "--where", "author != 'disputed'"
    unknown = "--unknown", papers, "--unknown-where", "author = 'disputed'"
    federalist = methodcaller("timed", "attribute", *known, *unknown, "--html", "report.html")
    in_turns("the Federalist report", federalist, versions, options.turns)
    command = [sys.executable, HERE / "grammar.py", options.corpora / "reuters-c50.parquet"]
    subprocess.run(command, check=True)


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


def demo(options: argparse.Namespace, versions: list[Version]) -> None:
    in_turns("demo", methodcaller("afresh", "demo"), versions, 1)


def _n_tokens(version: Version) -> int:
    return first_row(version.database, "select n_tokens from corpora")[0]


def main() -> None:
    every = senate, bloggers, tenth, files, answers, ingest, filter, demo
    sections = {one.__name__: one for one in every}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=lambda path: Path(path).absolute())
    parser.add_argument("--against", help="an earlier commit, to time in turns with this code")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--tokens", type=int, default=400_000_000, help="of the generated corpus")
    parser.add_argument("--compared", type=int, default=12, help="of its files, for one worker")
    parser.add_argument("--turns", type=int, default=1, help="to take the median of short jobs")
    options = parser.parse_args()
    options.parts = sorted(options.corpora.glob("blogs/reference/part-*.parquet"))
    for name in options.only:
        print(name.capitalize(), flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            commits = {"ours": None} | ({"earlier": options.against} if options.against else {})
            versions = [Version.at(Path(scratch) / one, commit) for one, commit in commits.items()]
            sections[name](options, versions)


if __name__ == "__main__":
    main()
