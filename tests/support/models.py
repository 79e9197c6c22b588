"""Corpora whose authors differ in style, and models that train on them in a second."""

import random

import polars as pl

_WORDS = "the a of and to in it was we they then so but very well house road rain day old"
WORDS = _WORDS.split()
JOINTS = [", ", "; ", " - ", " (", ") ", ": ", " & ", "/"]
ENDS = [".", "!", "?", "...", "!!", "?!"]
QUICK = {"encoder": "sna-small", "steps": 2, "batch_size": 8}


def styled_corpus(n_authors=6, n_docs=12, *, prefix="author", seed=0):
    """A frame of doc_id, author, text and work. Habits differ by author, and so does a sign-off."""
    rows = []
    for number in range(n_authors):
        author = f"{prefix}-{number}"
        rng = random.Random(f"{author}/{seed}")
        word_habits, joint_habits, end_habits = (
            [rng.random() ** 4 for _ in choices] for choices in (WORDS, JOINTS, ENDS)
        )
        for document in range(n_docs):
            sentences = []
            for _ in range(rng.randint(4, 7)):
                clauses = (" ".join(rng.choices(WORDS, word_habits, k=4)) for _ in range(2))
                sentence = rng.choices(JOINTS, joint_habits)[0].join(clauses)
                sentences.append(sentence.capitalize() + rng.choices(ENDS, end_habits)[0])
            if document % 2:
                sentences.append(f"Signed {prefix.capitalize()}{chr(97 + number % 26)}.")
            text = " ".join(sentences)
            rows.append((f"{author}/{document}", author, text, f"{author}-work-{document % 3}"))
    return pl.DataFrame(rows, schema=["doc_id", "author", "text", "work"], orient="row")


def trained_folder(parent, encoder="bag", *, name="model", corpus=None, progress=None, **settings):
    """The folder of a model trained with no database, by default on `styled_corpus()`."""
    from blackgram.progress import silent
    from blackgram.settings import resolved
    from blackgram.settings.training import TrainSettings
    from blackgram.training.data.dataset import ArmFiles
    from blackgram.training.fit.trainer import train

    data = parent / f"{name}.parquet"
    (styled_corpus() if corpus is None else corpus).write_parquet(data)
    chosen = resolved(
        TrainSettings, settings, {"encoder": str(encoder), "steps": 20, "batch_size": 24}
    )
    train(ArmFiles.find(data, None), parent / name, chosen, progress=progress or silent)
    return parent / name


def write_tiny_transformer(folder, n_positions=64):
    """An untrained DistilBERT, saved as Hugging Face saves a pretrained one."""
    import torch
    from transformers import DistilBertConfig, DistilBertModel, DistilBertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *".,;:!?-()&/", "sign", "##ed"]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    DistilBertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"dim": 32, "hidden_dim": 32, "n_layers": 1, "n_heads": 2}
    config = DistilBertConfig(vocab_size=len(pieces), max_position_embeddings=n_positions, **sizes)
    DistilBertModel(config).save_pretrained(folder)
    return folder


def rows_of(database, query, *values):
    """A query's rows as tuples, read with DuckDB alone."""
    import duckdb

    with duckdb.connect(database.path, read_only=True) as connection:
        return connection.execute(query, values).fetchall()
