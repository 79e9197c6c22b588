"""What each .sql file makes and reads, as sqlglot finds it."""

from dataclasses import dataclass
from functools import cache

import sqlglot
from sqlglot import exp

from . import text


@dataclass(frozen=True)
class Lineage:
    makes: frozenset[str]  # tables, views and macros, with their schema where one is written
    reads: frozenset[str]


@cache
def lineage(name: str) -> Lineage:
    makes: set[str] = set()
    reads: set[str] = set()
    for statement in filter(None, sqlglot.parse(text(name), dialect="duckdb")):
        if isinstance(statement, exp.Create | exp.Insert | exp.Update | exp.Delete):
            makes.update(
                _qualified(table) for table in list(statement.this.find_all(exp.Table))[:1]
            )
        local_names = {cte.alias for cte in statement.find_all(exp.CTE)}
        reads.update({_qualified(table) for table in statement.find_all(exp.Table)} - local_names)
        reads.update(call.name for call in statement.find_all(exp.Anonymous))
    return Lineage(frozenset(makes), frozenset(reads - makes - {""}))


def _qualified(table: exp.Table) -> str:
    return f"{table.db}.{table.name}" if table.db and table.name else table.name
