"""What blackgram is for, on one screen and on a corpus that is installed with it."""

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from ..settings.encoders import BASELINES
from ..settings.metrics import METRICS
from .options import LocalJob, opened, watched
from .output import console, print_rows, say
from .summaries import print_next_steps
from .tuning import tune_for_demo

if TYPE_CHECKING:
    import polars as pl

    from ..api import Database

CORPUS, UNSEEN = "presidents", "other-presidents"
PAPER_RUN, CLEAN_RUN, MODEL = "demo-paper", "demo-clean", "demo"
PASSAGE_TOKENS = 250
STEPS, BATCH_SIZE = 10, 128
SCORES = ("simrank", "verification_auc", "accuracy")


def demo(*, job: LocalJob) -> None:
    """Clean the State of the Union addresses, train an encoder, and ask who wrote one.

    Example: blackgram demo --db demo.duckdb
    """
    tune_for_demo()
    opened(job)  # it tunes the libraries, so it must come before they are imported
    from ..data import demo as data

    say(data.CREDIT, "dim")
    reference, unseen = data.reference_and_unseen()
    _show_black_ngrams(job, reference)
    _show_cleaning(job)
    _show_encoder(job, unseen)
    _show_attribution(job, *data.known_and_questioned())
    print_next_steps(job, "audit --html audit.html", "run YOUR-CORPUS")


def _working(job: LocalJob) -> AbstractContextManager["Database"]:
    """In a log, the headings are progress enough."""
    return watched(job) if console(stderr=True).is_terminal else nullcontext(opened(job))


def _show_black_ngrams(job: LocalJob, reference: "pl.DataFrame") -> None:
    from .. import sql

    say("\n1. What gives a president away? The black n-grams by the paper's rule, in SQL", "bold")
    with _working(job) as database:
        database.ingest(reference, corpus=CORPUS, chunk_tokens=PASSAGE_TOKENS)
        database.filter(CORPUS, selector="tfidf", name=PAPER_RUN)
    query = sql.text("demo/black_ngrams").strip()
    say(query, "cyan")
    print_rows(database.sql(query))


def _show_cleaning(job: LocalJob) -> None:
    import polars as pl

    from .. import sql

    say(
        "\n2. What does cleaning hide? Held-out passages that give their author away",
        "bold",
    )
    with _working(job) as database:
        run = database.filter(CORPUS, name=CLEAN_RUN)
    attacks = {
        "given away to": [
            "ten phrases of each president",
            "a classifier of topic and style",
        ],
        "raw": [f"{run.leak_before:.0%}", f"{run.classifier_before:.0%}"],
        "cleaned": [f"{run.leak_after:.0%}", f"{run.classifier_after:.0%}"],
    }
    print_rows(pl.DataFrame(attacks))
    kept = 1 - (run.n_masked_tokens + run.n_removed_tokens) / run.n_tokens
    say(
        f"By chance, ten phrases name {run.leak_chance:.0%}. "
        "Speeches are not signed, so there is little to cut."
    )
    say(
        f"The cleaner keeps {kept:.0%} of the words, in {run.n_documents:,} passages by "
        f"{run.n_authors} presidents. For example:"
    )
    example = database.sql(sql.text("demo/masked_sentence"), {"run": CLEAN_RUN})
    for before, after in example.iter_rows():
        say(f"  {before}", "red")
        say(f"  {after}", "green")


def _show_encoder(job: LocalJob, unseen: "pl.DataFrame") -> None:
    import polars as pl

    say("\n3. Does an encoder of the cleaned text know presidents whom it never saw?", "bold")
    with _working(job) as database:
        ingested = database.ingest(unseen, corpus=UNSEEN, chunk_tokens=PASSAGE_TOKENS)
        card = database.train(MODEL, run=CLEAN_RUN, steps=STEPS, batch_size=BATCH_SIZE).card
        scores = database.evaluate(MODEL, *BASELINES, corpus=UNSEEN).scores
    names = {MODEL: f"{card.kind}, after only {STEPS} steps"}
    names |= {name: f"{name}, untrained" for name in BASELINES}
    table = scores.pivot("metric", index="model", values="value").select(
        pl.col("model").replace(names),
        *(
            pl.col(name).map_elements("{:.2f}".format, pl.String).alias(METRICS[name].title)
            for name in SCORES
        ),
    )
    print_rows(table)
    say(
        f"Higher is better. These are {ingested.n_documents:,} passages by {ingested.n_authors} "
        f"presidents, so a guess has an accuracy of {1 / ingested.n_authors:.2f}."
    )


def _show_attribution(job: LocalJob, known: "pl.DataFrame", questioned: "pl.DataFrame") -> None:
    author, year = questioned.select("author", "year").row(0)
    say(
        f"\n4. Who gave the address of {year}? It is held out, with names and subjects masked",
        "bold",
    )
    with _working(job) as database:
        found = database.attribute(known=known, unknown=questioned.select("doc_id", "text"))
    ranked = found.rows.fill_null("none of them").head(3).select("author", "probability").rows()
    say(f"Probabilities: {', '.join(f'{name} {chance:.2f}' for name, chance in ranked)}.")
    trust = found.reliability
    say(
        f"It was {author}. Cross-validation gets {trust.accuracy:.0%} of the candidates' "
        f"{trust.held_out.height} other addresses (chance {trust.chance:.0%})."
    )


COMMANDS = [demo]
