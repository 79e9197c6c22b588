"""What a user gets from the frozen files in `home`. A release stores it; the tests ask again."""

import pickle

import polars as pl
from release import recipe
from release.plain import plain, relations

from blackgram import Database


def _database(home):
    return Database(home / recipe.DATABASE)


def _texts():
    """With a blank one, and one that is longer than a window of SNA's."""
    texts = recipe.corpus("new")["text"].to_list()
    return [*texts[::4], "", " ".join(texts * 3)]


def _written(path):
    if path.suffix != ".parquet":
        return path.read_bytes().decode().splitlines(keepends=True)
    return plain(pl.read_parquet(path).with_row_index("row"))  # so that the order counts


def views(home):
    return relations(_database(home), ["run-1"])  # the views themselves show the other run


def exports(home, scratch):
    found = {}
    for arm, settings in recipe.EXPORTS.items():
        for path in (scratch / f"{arm}.{suffix}" for suffix in ("parquet", "csv", "jsonl")):
            result = _database(home).export(path, arm=arm, **settings)
            found[path.name] = {"result": plain(result), "file": _written(path)}
    return found


def applied(home, scratch):
    out, reasons = scratch / "applied.parquet", scratch / "reasons.parquet"
    result = _database(home).apply(recipe.corpus("new"), out=out, reasons=reasons)
    return {"result": plain(result), "out": _written(out), "reasons": _written(reasons)}


def vectors(home, model):
    """With no database: a folder is complete in itself."""
    given = recipe.model_folder(home, model) if model in recipe.MODELS else model
    return plain(Database(home / "none.duckdb").embed(given, pl.DataFrame({"text": _texts()})))


def predictions(home, model):
    pipeline, texts = pickle.loads(recipe.pipeline_file(home, model).read_bytes()), _texts()
    return {
        "authors": plain(pipeline.predict(texts)),
        "probabilities": plain(pipeline.predict_proba(texts)),
        "settings": plain(pipeline[0].get_params()),
    }


def answers(home, **settings):
    db, known, new = _database(home), recipe.corpus("unseen"), recipe.corpus("new").tail(6)
    others = known["text"][[0, 6, 12, 0, 6, 12]]
    pairs = list(zip(new["text"], others, strict=True))
    truth = [{"id": number, "same": number <= 3} for number in range(1, 7)]
    unknown = new.drop("author")
    return plain(
        {
            "attribute": db.attribute("bag", known, unknown, **settings),
            "attribute, open set": db.attribute(
                "char-ngrams", known, unknown, open_set=True, **settings
            ),
            "verify": db.verify("sna", pairs, truth=truth, calibrate_on="unseen", **settings),
        }
    )
