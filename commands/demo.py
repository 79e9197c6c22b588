"""A tour of the whole pipeline on a corpus that is installed with it."""

from typing import TYPE_CHECKING

from . import summaries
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
        result = database.run(reference, corpus=CORPUS, chunk_tokens=PASSAGE_TOKENS)
    say("1. The State of the Union addresses, cut into passages", "bold")
    say(CREDIT, "dim")
    summaries.print_ingest(result.ingest)
    say("\n2. The filter", "bold")
    summaries.print_filter(result.filter)
    _print_findings(opened(job))
    say("\n3. A small experiment: does filtering help on presidents who were held out?", "bold")
    with watched(job) as database:
        experiment = database.experiment(
            UNSEEN, run=result.filter.name, seeds=2, steps=STEPS, batch_size=256, group_by="work"
        )
    print_experiment(experiment)
    summaries.print_next_steps(
        job, f'audit --author "{SHOWN[0]}"', "audit --html audit.html", "run YOUR-CORPUS"
    )


def _print_findings(database: "Database") -> None:
    from .. import sql

    say("\nSome black n-grams:")
    for author in SHOWN:
        say(f"  {author}: {' · '.join(database.ngrams(author, top=6)['ngram'])}")
    say("\nSome removed sentences, and why:")
    removals = database.sql(sql.text("audit/show/demo_removals"), {"authors": SHOWN})
    for author, ngram, sentence in removals.iter_rows():
        say(f"  {author}, for “{ngram}”:")
        say(f"    {sentence}", "red")


COMMANDS = [demo]
