"""A corpus's level set by evidence: in each round, count phrases, choose clues and cut them out."""

from dataclasses import asdict, dataclass
from functools import partial

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import LevelSettings
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.drafts import take_to_store
from ..store.lease import Lease
from ..tasks.exchange import files_of, read_partition, write_frame, write_partitions
from ..tasks.task import Task
from ..tasks.workers import workers_for
from ..text.phrases import keys_of, spelled
from ..text.words import Lexicon, function_words
from .attack import LONGEST_PHRASE
from .spans import Text

LEAST_DOCUMENTS = 4


@dataclass(frozen=True)
class Round:
    coverage: float  # the least share of an author's documents that hold a clue
    lift: float  # how many times rarer it is in the others' documents, at the least


# The second round asks for less, and also finds what the first one's cuts have uncovered.
ROUNDS = (Round(0.05, 40), Round(0.03, 25))


def store_evidence(
    lease: Lease,
    connection: Connection,
    corpus: Corpus,
    level_set: int,
    authors: pl.DataFrame,
    settings: LevelSettings,
    progress: Progress,
) -> None:
    values = {"level_set": level_set, "corpus_key": corpus.key}
    longest, last_doc_key = settings["max_n"], corpus.last_doc_key
    lexicon = lexicon_of(connection, corpus.settings["lang"], corpus.key, last_doc_key)
    sql.run(connection, "clean/evidence/begin", **values)
    given = sql.frame(connection, "clean/evidence/given", **values)
    connection.register("given_clues", given.hstack(keys_of(given["phrase"])).to_arrow())
    batches = sql.frame(connection, "clean/evidence/batches")["batch"]
    keys = sql.row(connection, "clean/evidence/identity", **values)
    inputs = corpus, keys, settings, authors.rows(), ROUNDS, pl.__version__
    with workers_for(lease, "filter", inputs, progress) as workers:
        write_partitions(
            connection, "clean/evidence/write_batches", workers.folder / "batches", **values
        )
        work = partial(_read, lexicon=lexicon, longest=longest)
        tasks = workers.run("Counting phrases", work, batches, "recurring-1")
        for number, one in enumerate(ROUNDS, 1):
            step = {
                **asdict(one),
                "round": number,
                "recurring": files_of(tasks, f"recurring-{number}"),
            }
            suspects = sql.frame(connection, "clean/evidence/suspects", **step)
            write_frame(suspects, workers.folder / f"suspects-{number}")
            work = partial(_count_others, number=number)
            workers.run(f"Weighing the evidence, round {number}", work, batches, f"held-{number}")
            held = files_of(tasks, f"held-{number}")
            clues = sql.frame(connection, "clean/evidence/clues", **step, held=held)
            write_frame(clues, workers.folder / f"clues-{number}")
            work = partial(_cut, number=number, longest=longest)
            workers.run(f"Finding give-aways, round {number}", work, batches, f"spans-{number}")
        take_to_store(lease, corpus, level_set)
        progress("Storing levels", 0)
        files = {
            kind: [file for n in range(len(ROUNDS)) for file in files_of(tasks, f"{kind}-{n + 1}")]
            for kind in ("spans", "spellings")
        }
        sql.run(connection, "clean/evidence/store", **values, **files)


def lexicon_of(connection: Connection, lang: str, corpus_key: int, last_doc_key: int) -> Lexicon:
    keys = {"corpus_key": corpus_key, "last_doc_key": last_doc_key}
    ordinary = sql.frame(connection, "clean/evidence/ordinary_words", **keys)["word"]
    return Lexicon(function_words(lang), ordinary.to_list())


def _read(task: Task, lexicon: Lexicon, longest: int) -> None:
    text = Text.of(_sentences(task), lexicon)
    write_frame(text.vocabulary, task.file("vocabulary"))
    _hand_on(task, text, 1, longest)


def _count_others(task: Task, number: int) -> None:
    suspects = pl.read_parquet(task.folder / f"suspects-{number}", glob=False)
    text = Text(pl.DataFrame(), _words(task, number), pl.DataFrame())
    write_frame(text.holding(suspects), task.file(f"held-{number}"))


def _cut(task: Task, number: int, longest: int) -> None:
    vocabulary = pl.read_parquet(task.file("vocabulary"), glob=False)
    text = Text(_sentences(task), _words(task, number), vocabulary)
    clues = pl.read_parquet(task.folder / f"clues-{number}", glob=False)
    found = text.find(clues.join(text.sentences, on="author_id", how="semi"))
    first = found.unique(["author_id", "key"], keep="first")
    spellings = first.select(
        "author_id",
        "key",
        round=number,
        phrase=spelled(text.words, vocabulary, first["at"], first["n"]),
    )
    write_frame(spellings, task.file(f"spellings-{number}"))
    spans = text.cut(found, number == 1)
    if number < len(ROUNDS):
        _hand_on(task, text, number + 1, longest)
    write_frame(spans, task.file(f"spans-{number}"))


def _hand_on(task: Task, text: Text, number: int, longest: int) -> None:
    write_frame(text.words, task.file(f"words-{number}"))
    recurring = text.recurring(
        longest if number == 1 else min(longest, LONGEST_PHRASE),
        LEAST_DOCUMENTS,
        ROUNDS[number - 1].coverage,
    )
    write_frame(recurring, task.file(f"recurring-{number}"))


def _sentences(task: Task) -> pl.DataFrame:
    return read_partition(task.folder / "batches", "batch", task.number).sort(
        "author_id", "doc", "position"
    )


def _words(task: Task, number: int) -> pl.DataFrame:
    """Those that are left at the start of a round."""
    return pl.read_parquet(task.file(f"words-{number}"), glob=False)


def spans_in(sentences: pl.DataFrame, clues: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """The spans of stored `clues` (author_id, round, phrase, rank) in new text."""
    text, keyed = Text.of(sentences, lexicon), clues.hstack(keys_of(clues["phrase"]))
    rounds = range(1, max(1, keyed["round"].to_numpy().max(initial=1)) + 1)
    return pl.concat(
        text.cut(text.find(keyed.filter(round=number)), number == 1) for number in rounds
    )
