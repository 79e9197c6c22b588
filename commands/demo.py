"""A tour of the whole pipeline on a corpus that is installed with it."""

from typing import TYPE_CHECKING

from . import summaries
from .leaks import print_figures
from .options import LocalJob, opened, watched
from .output import say
from .training_summaries import print_experiment
from .tuning import tune_for_demo

if TYPE_CHECKING:
    from ..api import Database

CORPUS, UNSEEN = "demo", "demo-unseen"
PASSAGE_TOKENS = 250
STEPS, BATCH_SIZE = 10, 128
SHOWN = ["Abraham Lincoln", "Franklin D. Roosevelt", "Ronald Reagan", "Barack Obama"]


def demo(*, job: LocalJob) -> None:
    """Run the whole pipeline on the State of the Union addresses.

    Example: blackgram demo --db demo.duckdb
    """
    tune_for_demo()
    say("1. State of the Union addresses, cut into passages", "bold")
    with watched(job) as database:
        from ..data.demo import CREDIT, reference_and_unseen

        reference, unseen = reference_and_unseen()
        ingested = database.ingest(reference, corpus=CORPUS, chunk_tokens=PASSAGE_TOKENS)
    say(CREDIT, "dim")
    summaries.print_ingest(ingested)
    say("\n2. Filtering them by the paper's rule", "bold")
    with watched(job) as database:
        paper = database.filter(CORPUS, selector="tfidf")
    summaries.print_filter(paper)
    _print_ngrams(opened(job))
    say("\n3. Cleaning them instead, as blackgram does by default", "bold")
    with watched(job) as database:
        clean = database.filter(CORPUS)
    summaries.print_filter(clean)
    _print_ngrams(opened(job))
    _print_masks(opened(job))
    with watched(job) as database:
        leaks = database.leaks(corpus=CORPUS, run=[paper.name, clean.name])
    print_figures(leaks)
    say(leaks.verdict)
    say("\n4. A small experiment: does the paper's rule help on held-out presidents?", "bold")
    with watched(job) as database:
        database.ingest(unseen, corpus=UNSEEN, chunk_tokens=PASSAGE_TOKENS)
        experiment = database.experiment(
            UNSEEN,
            run=paper.name,
            seeds=2,
            steps=STEPS,
            batch_size=BATCH_SIZE,
            keep_typography=True,  # as the baselines do
        )
    print_experiment(experiment)
    summaries.print_next_steps(
        job,
        f'audit --author "{SHOWN[0]}"',
        "audit --html audit.html",
        "run YOUR-CORPUS",
    )


def _print_ngrams(database: "Database") -> None:
    say("\nSome black n-grams:")
    for author in SHOWN:
        say(f"  {author}: {' · '.join(database.ngrams(author, top=6)['ngram'])}")


def _print_masks(database: "Database") -> None:
    from .. import sql

    say("\nSome masked sentences:")
    masked = database.sql(sql.text("reports/show/demo_masks"), {"authors": SHOWN})
    for author, ngram, before, after in masked.iter_rows():
        say(f"  {author}, for “{ngram}”:")
        say(f"    {before}", "red")
        say(f"    {after}", "green")


COMMANDS = [demo]
