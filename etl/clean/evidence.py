"""A corpus's level set by evidence: learn with the labels, and cut without them.

The vocabulary and the first round learn nothing from the held-out documents, so that those can show
how the cleaner does on new text. The second round learns from all.
"""

from functools import partial

import polars as pl

from ... import sql
from ...progress import Progress
from ...settings.etl import LevelSettings
from ...settings.months import CALENDAR
from ...sql import Connection
from ..store.corpora import Corpus
from ..store.drafts import take_to_store
from ..store.lease import Lease
from ..tasks.exchange import files_of, read_partition, write_frame, write_mapped, write_partitions
from ..tasks.task import Task
from ..tasks.workers import Workers, workers_for
from ..text.words import function_words
from .names import folded, spellings
from .panel_words import LONGEST_PHRASE
from .recurrence import holding, recurring
from .sample import SAMPLE, draw_sample
from .setting import words_in_setting
from .spans import N_ROUNDS, RARE_RANK, ROUND_RANKS, Text, keyed
from .token_spans import in_tokens
from .vocabulary import Vocabulary, word_uses

_RANKS = {"round_ranks": ROUND_RANKS, "rare_rank": RARE_RANK}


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
    stop_words = function_words(corpus.settings["lang"])
    draw_sample(connection, values, settings)
    sql.run(connection, "clean/evidence/begin", **values)
    batches = sql.frame(connection, "clean/evidence/batches")["batch"]
    keys = sql.row(connection, "clean/evidence/identity", **values)
    inputs = corpus, keys, settings, authors.rows(), _RANKS, pl.__version__
    with workers_for(lease, "filter", inputs, progress) as workers:
        folder = workers.folder
        write_partitions(connection, "clean/evidence/write_batches", folder / "batches", **values)
        tasks = workers.run(
            "Counting words", partial(_read, stop_words=stop_words), batches, "uses"
        )
        _learn_vocabulary(connection, workers, tasks, stop_words)
        work = partial(_cut, stop_words=stop_words, longest=settings["max_n"])
        workers.run("Finding names", partial(work, number=0), batches, "struck-0.arrow")
        for number in range(1, N_ROUNDS + 1):
            step = {"round": number, "recurring": files_of(tasks, f"recurring-{number}"), **_RANKS}
            suspects = sql.frame(connection, "clean/evidence/suspects", **step, **SAMPLE)
            write_frame(suspects, folder / f"suspects-{number}")
            count = partial(_count_others, number=number)
            workers.run(f"Weighing the evidence, round {number}", count, batches, f"held-{number}")
            held = files_of(tasks, f"held-{number}")
            clues = sql.frame(connection, "clean/evidence/clues", **step, held=held)
            write_frame(keyed(clues), folder / f"clues-{number}")
            cut = partial(work, number=number)
            last = f"struck-{number}.arrow"
            workers.run(f"Finding give-aways, round {number}", cut, batches, last)
        take_to_store(lease, corpus, level_set)
        progress("Storing levels", 0)
        spans = files_of(tasks, "spans")
        sql.run(connection, "clean/evidence/store", **values, **_RANKS, spans=spans)


def _learn_vocabulary(
    connection: Connection, workers: Workers, tasks: list[Task], stop_words: list[str]
) -> None:
    words = sql.frame(connection, "clean/evidence/words", uses=files_of(tasks, "uses"))
    labels = sql.frame(connection, "clean/evidence/labels")
    spelled = spellings(labels["label"].unique(), Vocabulary(stop_words, words))
    forms = words.select("word", spelling=folded(pl.col("word")))
    names = (
        spelled.filter("stands_alone")
        .join(labels, on="label")
        .join(forms, on="spelling", how="left")
    )
    names = names.with_columns(pl.coalesce("word", "spelling"))
    names = names.filter(~pl.col("word").is_in(stop_words)).with_columns(key=pl.col("word").hash())
    connection.register("name_words", names.to_arrow())
    learned = sql.frame(
        connection,
        "clean/evidence/vocabulary",
        **_RANKS,
        stop_words=stop_words,
        calendar=list(CALENDAR),
    )
    write_frame(learned, workers.folder / "vocabulary")
    write_frame(keyed(sql.frame(connection, "clean/evidence/names")), workers.folder / "clues-0")


def _read(task: Task, stop_words: list[str]) -> None:
    sentences = _sentences(task, "text", "space_after", "labels", "is_held_out")
    text = words_in_setting(sentences, stop_words)
    _keep(task, "sentences", sentences.drop("text", "space_after"))
    _keep(task, "vocabulary", text.vocabulary)
    _keep(task, "words-0", text.words)
    write_frame(word_uses(text), task.file("uses"))


def _cut(task: Task, number: int, stop_words: list[str], longest: int) -> None:
    """Step 0 strikes the names, and each later one its round. Each counts for the next."""
    text, clues = _text(task, number), _shared(task, f"clues-{number}")
    if number == 0:
        struck = text.strike_names(Vocabulary(stop_words, _shared(task, "vocabulary")), clues)
    else:
        struck = text.strike(clues)
    if number < N_ROUNDS:
        _keep(task, f"words-{number + 1}", text.words)
        longest = min(longest, LONGEST_PHRASE) if number else longest
        found, templates = recurring(_counted(text, number + 1), longest, is_first=number == 0)
        _keep(task, f"templates-{number + 1}", templates)
        write_frame(found, task.file(f"recurring-{number + 1}"))
    else:
        every = [*(_kept(task, f"struck-{one}") for one in range(number)), struck]
        sentences = _sentences(task, "n_tokens", "spaced_tokens", "terms")
        write_frame(
            in_tokens(sentences, pl.concat(every, how="vertical_relaxed")), task.file("spans")
        )
    _keep(task, f"struck-{number}", struck)
    task.file(f"words-{number}.arrow").unlink()  # the largest files


def _count_others(task: Task, number: int) -> None:
    text, templates = _counted(_text(task, number), number), _kept(task, f"templates-{number}")
    held = holding(text, templates, _shared(task, f"suspects-{number}"))
    write_frame(held, task.file(f"held-{number}"))


def _counted(text: Text, number: int) -> Text:
    """What that round learns from."""
    return text.without(text.sentences["is_held_out"].arg_true()) if number == 1 else text


def _text(task: Task, number: int) -> Text:
    return Text(*(_kept(task, kind) for kind in ("sentences", "vocabulary", f"words-{number}")))


def _sentences(task: Task, *columns: str) -> pl.DataFrame:
    order = ["author_id", "doc", "position"]
    return read_partition(task.folder / "batches", "batch", task.number, [*order, *columns]).sort(
        order
    )


def _keep(task: Task, kind: str, frame: pl.DataFrame) -> None:
    """For the same batch's later tasks."""
    write_mapped(frame.to_arrow(), task.file(f"{kind}.arrow"))


def _kept(task: Task, kind: str) -> pl.DataFrame:
    return pl.read_ipc(task.file(f"{kind}.arrow").read_bytes())


def _shared(task: Task, name: str) -> pl.DataFrame:
    return pl.read_parquet(task.folder / name, glob=False)
