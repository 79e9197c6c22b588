"""Opening a database costs more than a small query, and filling one more than copying it."""

import shutil

import duckdb

from blackgram import Database


def frames(db, *queries):
    """Each query's rows, read with DuckDB alone."""
    with duckdb.connect(db.path, read_only=True) as connection:
        return [connection.sql(query).pl() for query in queries]


def contents(db, views):
    found = frames(db, *(f"from {view} order by all" for view in views))
    return {view: frame.rows() for view, frame in zip(views, found, strict=True)}


def copied(db, folder, **options):
    return Database(shutil.copy(db.path, folder), **options)
