"""Where a release had modules that are elsewhere now. Imports and pickles still find them."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_ANSWERS = ("attribution", "embedding", "pairs", "pan", "verification")
MODULES = {
    "etl.apply": "etl.output.apply",
    "etl.drop": "etl.store.drop",
    "etl.export": "etl.output.export",
    "etl.filter_result": "etl.filter.summary",
    "etl.preview": "etl.ingest.preview",
    "etl.split": "etl.ingest.split",
    "training.answers": "answers",
    "training.answers.transformer": "answers.vectorizer",
    "training.baselines": "training.models.baselines",
    "training.card": "training.models.card",
    "training.encoders.transformer": "training.encoders.huggingface",
    "training.exported": "training.fit.from_files",
    "training.model": "training.models.trained",
    "training.origin": "training.data.origin",
} | {f"training.answers.{name}": f"answers.{name}" for name in _ANSWERS}
NAMES = {"_as_typed": "plain_text", "_in_lower_case": "in_lower_case"}


def found_in(package: str, **homes: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its own module on first use."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return find


class _Forwarder:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        is_moved = package == __package__ and inner in MODULES
        return ModuleSpec(name, self, is_package=True) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        home = import_module(f"{__package__}.{MODULES[module.__name__.partition('.')[2]]}")
        vars(module)["__getattr__"] = lambda name: getattr(home, NAMES.get(name) or name)


sys.meta_path.append(_Forwarder())
