"""The order in which a folder's files must run.

Importing sqlglot and parsing take longer than a small job, so names are found by pattern here. A
test holds every folder's order to the lineage that sqlglot finds.
"""

import re
from functools import cache
from graphlib import TopologicalSorter

from . import names_in, text

_NO_CODE = re.compile(r"--.*|'[^']*'")
_MADE = re.compile(r"\b(?:table|view|macro|insert into|update|delete from) +([\w.]+)")
_READ = re.compile(r"\b(?:from|join)\s+([\w.]+(?:,\s*[\w.]+)*)|\b([\w.]+)\(")
_LOCAL = re.compile(r"(?:\bwith|\),)\s+(\w+) as (?:not )?(?:materialized )?\(")


@cache
def in_order(folder: str) -> tuple[str, ...]:
    code = {name: _NO_CODE.sub("", text(name)) for name in names_in(folder)}
    makes = {name: set(_MADE.findall(one)) for name, one in code.items()}
    inputs = {}
    for name, one in code.items():
        named = re.findall(r"[\w.]+", " ".join(map("".join, _READ.findall(one))))
        reads = set(named) - set(_LOCAL.findall(one)) - makes[name]
        inputs[name] = [other for other in code if makes[other] & reads]
    return tuple(TopologicalSorter(inputs).static_order())
