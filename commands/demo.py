"""A tour of the whole pipeline on a corpus that is installed with it."""

from typing import TYPE_CHECKING

from . import summaries
from .leaks import print_figures
from .options import LocalJob, opened, watched
from .output import say
from .training_summaries import print_experiment

if TYPE_CHECKING:
    from ..api import Database

CORPUS, UNSEEN = "demo", "demo-unseen"
PASSAGE_TOKENS = 250
STEPS = 20
SHOWN = ["Abraham Lincoln", "Franklin D. Roosevelt", "Ronald Reagan", "Barack Obama"]


def demo(*, job: LocalJob) -> None:
    """Run the whole pipeline on the State of the Union addresses.

    Example: blackgram demo --db demo.duckdb
    """
    from ..data.demo import CREDIT, reference_and_unseen

    with watched(job) as database:
        reference, unseen = reference_and_unseen()
        database.ingest(unseen, corpus=UNSEEN, chunk_tokens=PASSAGE_TOKENS)
        paper = database.run(reference, corpus=CORPUS, chunk_tokens=PASSAGE_TOKENS)
        clean = database.filter(CORPUS, preset="clean")
        leaks = database.leaks(corpus=CORPUS, run=[paper.filter.name, clean.name])
    say("1. The State of the Union addresses, cut into passages", "bold")
    say(CREDIT, "dim")
    summaries.print_ingest(paper.ingest)
    say("\n2. Cleaning them, with --preset clean", "bold")
    summaries.print_filter(clean)
    _print_findings(opened(job))
    say("\nBeside it, the paper's rule", "bold")
    summaries.print_filter(paper.filter)
    print_figures(leaks)
    say(leaks.verdict)
    say("\n3. A small experiment: does the paper's rule help on held-out presidents?", "bold")
    with watched(job) as database:
        experiment = database.experiment(
            UNSEEN, run=paper.filter.name, seeds=2, steps=STEPS, batch_size=256, group_by="work"
        )
    print_experiment(experiment)
    summaries.print_next_steps(
        job,
        f'audit --author "{SHOWN[0]}"',
        "audit --html audit.html",
        "run YOUR-CORPUS --preset clean",
    )


def _print_findings(database: "Database") -> None:
    from .. import sql

    say("\nSome black n-grams:")
    for author in SHOWN:
        say(f"  {author}: {' · '.join(database.ngrams(author, top=6)['ngram'])}")
    say("\nSome masked sentences:")
    masked = database.sql(sql.text("audit/show/demo_masks"), {"authors": SHOWN})
    for author, ngram, before, after in masked.iter_rows():
        say(f"  {author}, for “{ngram}”:")
        say(f"    {before}", "red")
        say(f"    {after}", "green")


COMMANDS = [demo]
