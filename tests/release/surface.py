"""The public surface of the installed code: commands, Python names, results and views."""

import ast
import inspect
import re
import sys
from dataclasses import fields, is_dataclass
from enum import EnumType
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin, is_typeddict

import duckdb
import typer
from release.plain import members

import blackgram
from blackgram.cli import app
from blackgram.data.demo import addresses


def commands():
    group = typer.main.get_command(app)
    return {name: _command(one) for name, one in ({"blackgram": group} | group.commands).items()}


def _command(command):
    """An argument goes by its place, since a user never types its name."""
    found = {"takes": {}, "choices": {}, "environment": {}, "required": []}
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for one in command.params:
        names = [f"argument {arguments.index(one) + 1}"] if one in arguments else one.opts
        kinds = list(_parts(one.type_descriptor.annotation))
        value = next((kind.__name__ for kind in (int, float) if kind in kinds), "text")
        if one.multiple or one.nargs != 1:
            value += "..." if one in arguments or "..." in (one.metavar or "") else ", repeatable"
        found["takes"] |= dict.fromkeys(names, "on" if getattr(one, "is_flag", False) else value)
        found["takes"] |= dict.fromkeys(one.secondary_opts, "off")
        if choices := [choice for kind in kinds for choice in _choices(kind)]:
            found["choices"][names[0]] = choices
        if one.envvar:
            found["environment"][names[0]] = one.envvar
        if one.required:
            found["required"].append(names[0])
    return found


def _choices(kind):
    if isinstance(kind, EnumType):
        return [one.value for one in kind]
    return get_args(kind) if get_origin(kind) is Literal else ()


def names():
    return {
        "blackgram": [
            name for name in (*blackgram.__all__, "__version__") if hasattr(blackgram, name)
        ],
        "Database": [name for name in vars(blackgram.Database()) if not name.startswith("_")],
        "blackgram.data.demo.addresses": {
            name: str(kind) for name, kind in addresses().schema.items()
        },
    }


def methods():
    return {name: _signature(method) for name, method in _methods().items()}


def _methods():
    return {
        f"{kind.__name__}.{name}": method
        for kind in (blackgram.Database, blackgram.StyleVectorizer)
        for name, method in inspect.getmembers(kind, inspect.isfunction)
        if name == "__init__" or not name.startswith("_")
    }


def _signature(method):
    positional, keywords, required = [], set(), set()
    for one in list(inspect.signature(method).parameters.values())[1:]:
        if one.kind is one.VAR_POSITIONAL:
            positional.append("*")
        elif one.kind is one.VAR_KEYWORD:
            for kind in filter(is_typeddict, _named_in(one.annotation, _module_of(method))):
                keywords |= kind.__required_keys__ | kind.__optional_keys__
                required |= kind.__required_keys__
        else:
            if one.kind is not one.KEYWORD_ONLY:
                positional.append(one.name)
            if one.kind is not one.POSITIONAL_ONLY:
                keywords.add(one.name)
            if one.default is one.empty:
                required.add(one.name)
    return {"positional": positional, "keywords": sorted(keywords), "required": sorted(required)}


def results():
    """For each method, the fields of what it returns and of the results within that."""
    return {name: _fields_returned(method) for name, method in _methods().items()}


def _fields_returned(method):
    found = {}
    pending = [(inspect.signature(method).return_annotation, _module_of(method))]
    while pending:
        for kind in filter(is_dataclass, _named_in(*pending.pop())):
            if kind not in found:
                found[kind] = members(kind)
                pending += [(field.type, _module_of(kind)) for field in fields(kind)]
    return sorted({name for names in found.values() for name in names})


def documented(results):
    """Only the fields that the user docs show: alone in code marks, or after a dot."""
    root = Path(blackgram.__file__).parent
    pages = [root / "README.md", *(root / "docs").glob("*.md")]
    # One page is for those who work on the code, and one lists the views' columns.
    text = " ".join(one.read_text() for one in pages if one.stem not in ("code", "tables"))
    shown = set(re.findall(r"(?<=`)\w+(?=`)|(?<=[\w)`]\.)\w+", text))
    return {method: kept for method, names in results.items() if (kept := sorted(shown & {*names}))}


def _module_of(thing):
    return sys.modules[inspect.unwrap(thing).__module__]


def _parts(annotation):
    yield annotation
    for one in get_args(annotation):
        yield from _parts(one)


def _named_in(annotation, module):
    """What one annotation names. `get_type_hints` fails on any name under TYPE_CHECKING."""
    for part in _parts(annotation):
        text = getattr(part, "__forward_arg__", part)
        if not isinstance(text, str):
            yield part
            continue
        for dotted in re.findall(r"[A-Za-z_][\w.]*", text):
            first, *rest = dotted.split(".")
            found = getattr(module, first, None) or _imported_for_types(first, module)
            for name in rest:
                found = getattr(found, name, None)
            yield found


def _imported_for_types(name, module):
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            if name == (alias.asname or alias.name):
                home = import_module("." * node.level + (node.module or ""), module.__package__)
                return getattr(home, alias.name, None)
    return None


def tables(db):
    """Each view's and table macro's columns, with their types."""
    db.status()  # opening it upgrades it
    with duckdb.connect(db.path, read_only=True) as connection:
        sources = connection.execute(
            "select view_name from duckdb_views() where not internal and schema_name = 'main' "
            "union select function_name || '(null)' from duckdb_functions() "
            "where not internal and schema_name = 'main' and function_type = 'table_macro' "
            "and suffix(function_name, '_of') and len(parameters) = 1 order by 1"
        ).fetchall()
        return {
            source.removesuffix("(null)"): {
                name: kind
                for name, kind, *_ in connection.execute(f"describe from {source}").fetchall()
            }
            for (source,) in sources
        }
