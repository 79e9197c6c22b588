"""An author's name, where a source gives a list, an object or `Ann Lee; Bob Ray`."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import polars as pl

from ...errors import BlackgramError
from .columns import key_of
from .streams import whole_characters

# Best first: two people may share a name, but not a handle.
NAME_FIELDS = "screenname username login handle acct name fullname displayname authorname literal"
NAME_PARTS = (("given", "family"), ("first", "last"), ("firstname", "lastname"))
_WRITTEN_LIST = r"""(?s)^\[\s*(?:['"{].*['"}])?\s*\]$"""
# NumPy parts its items by spaces alone, and Python would read ['Ann' 'Bob'] as one name.
_BEFORE_NO_COMMA = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\})(\s+(?=['"{]))?""")
_UP_TO_SEMICOLON = r"(?:&#?\w{1,9};|\([^()]*\)|[^;])+"  # but not of O&#39;Hara, or in brackets
_LONGEST_WRITTEN_LIST = 100_000
_AND = r"(?i),?\s{1,9}(?:and|&|&amp;|und|et)\s+"
_PARTICLE = r"\b(?:van|von|de[rnl]?|d[aiu]|dos|l[ae]|bin|te[nr])\s|\b(?:al-|el-|d['’])"
_BODY = re.compile(
    r"(?i)\b(?:the|of|for|on|inc|ltd|llc|llp|plc|gmbh|co|corp|company|group|sons|partners|bank"
    r"|associates|association|society|university|college|school|institute|department|office|press"
    r"|ministry|committee|commission|council|agency|cent(?:er|re)|services?|affairs|news|team)\b"
)


def name_lists(source: str, column: str, values: Iterable[Any]) -> pl.Series:
    """Each row's different names."""
    try:
        return pl.Series(column, [_names(value) for value in values], pl.List(pl.String))
    except LookupError:
        raise BlackgramError(
            f"Column {column} of {source} holds lists or objects in which no name is found.\n"
            f"Name the field that holds it, like --author-column {column}.name."
        ) from None


def sole_authors(source: str, column: pl.Series) -> tuple[pl.Series, int]:
    """Null where a row has several authors, and how many rows have."""
    if column.dtype.is_nested():
        names = name_lists(source, column.name, column.to_list())
    elif (
        written := column.filter(column.str.contains(f"{_WRITTEN_LIST}|;|{_AND}"))
        .unique()
        .to_list()
    ):
        parsed = {cell: _parsed(cell) for cell in written}
        names = name_lists(source, column.name, (parsed.get(cell, cell) for cell in column))
    else:
        return column, 0
    sole = pl.select(pl.when(names.list.len() == 1).then(names.list.first())).to_series()
    return sole, int((names.list.len() > 1).sum())


def _parsed(cell: str) -> list[str]:
    """A list as JSON, pandas or NumPy writes it. Anything else is a name as it stands."""
    if not re.match(_WRITTEN_LIST, cell):
        return [cell]
    with_commas = _BEFORE_NO_COMMA.sub(lambda found: found[1] + ("," if found[2] else ""), cell)
    for parse in (json.loads, ast.literal_eval)[: 1 + (len(cell) < _LONGEST_WRITTEN_LIST)]:
        odd = (ValueError, SyntaxError, TypeError, LookupError, RecursionError, MemoryError)
        with suppress(*odd), warnings.catch_warnings(action="ignore"):
            return _names(parse(with_commas))
    return [cell]


def _names(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return list(dict.fromkeys(name for item in value for name in _names(item)))
    if isinstance(value, dict):
        return _names_in(value)
    written = "" if value is None else getattr(value, "written", None) or str(value)
    parts = [one.strip() for one in re.findall(_UP_TO_SEMICOLON, written) if one.strip()]
    are_names = all(re.search(r"[^\W\d]", one) for one in parts)  # unlike those of ;) or tl;42
    people = [one for part in parts for one in _people(part)] if are_names else [written.strip()]
    return [*dict.fromkeys(map(whole_characters, people))]


def _people(byline: str) -> list[str]:
    """`and` parts only full names, and so not Marks and Spencer, or a body with a longer name."""
    parts = re.split(_AND, byline)
    if len(parts) == 1 or _BODY.search(byline):
        return [byline]
    names = [re.sub(_PARTICLE, "", part).split() for part in parts if part not in ("al.", "others")]
    are_full = all(words[1:] and all(word[0].isupper() for word in words) for words in names)
    return parts if are_full else [byline]


def _names_in(person: dict[Any, Any]) -> list[str]:
    fields = {key_of(str(key)): value for key, value in person.items()}
    spellings = [(key,) for key in NAME_FIELDS.split()] + [*NAME_PARTS, ("author",), ("user",)]
    present = [keys for keys in spellings if fields.keys() & keys]
    if fields and not present:
        raise LookupError
    for keys in present:
        if parts := [part for key in keys for part in _names(fields.get(key))]:
            return [" ".join(parts)] if keys[1:] else parts
    return []
