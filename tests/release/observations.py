"""What a user gets from the frozen files in `home`. A release stores it; the tests ask again."""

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
    db = _database(home)
    return relations(db, db.sql("select name from filter_runs where not latest")["name"])


def exports(home, scratch, run=None):
    found = {}
    for arm, settings in recipe.EXPORTS.items():
        for path in (scratch / f"{arm}.{suffix}" for suffix in ("parquet", "csv", "jsonl")):
            _database(home).export(path, arm=arm, run=run, **settings)
            found[path.name] = {"file": _written(path)}
    return found


def applied(home, scratch, run=None):
    out, reasons = scratch / "applied.parquet", scratch / "reasons.parquet"
    source = recipe.corpus("letters" if run else "new")
    _database(home).apply(source, out=out, reasons=reasons, run=run)
    return {"out": _written(out), "reasons": _written(reasons)}


def vectors(home, model):
    """With no database: a folder is complete in itself."""
    given = recipe.model_folder(home, model) if model in recipe.MODELS else model
    found = Database(home / "none.duckdb").embed(given, pl.DataFrame({"text": _texts()}))
    return {"rows": plain(found.rows)}
