"""What each .sql file makes and reads, and so the order in which a folder's files run."""

from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

import sqlglot
from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB

from . import names_in, text


@dataclass(frozen=True)
class Lineage:
    makes: frozenset[str]  # tables, views and macros, with their schema where one is written
    reads: frozenset[str]


@cache
def lineage(name: str) -> Lineage:
    makes: set[str] = set()
    reads: set[str] = set()
    for statement in filter(None, sqlglot.parse(text(name), dialect=DuckDB)):
        if isinstance(statement, exp.Create | exp.Insert | exp.Update | exp.Delete):
            makes.update(
                _qualified(table) for table in list(statement.this.find_all(exp.Table))[:1]
            )
        # A call is known by its name alone, even where a schema is written.
        makes.update(macro.this.name for macro in statement.find_all(exp.UserDefinedFunction))
        local_names = {cte.alias for cte in statement.find_all(exp.CTE)}
        reads.update({_qualified(table) for table in statement.find_all(exp.Table)} - local_names)
        reads.update(call.name for call in statement.find_all(exp.Anonymous))
    return Lineage(frozenset(makes), frozenset(reads - makes - {""}))


def in_order(folder: str) -> list[str]:
    files = {name: lineage(name) for name in names_in(folder)}
    inputs = {
        name: [other for other in files if files[other].makes & one.reads]
        for name, one in files.items()
    }
    return list(TopologicalSorter(inputs).static_order())


def _qualified(table: exp.Table) -> str:
    return f"{table.db}.{table.name}" if table.db and table.name else table.name
