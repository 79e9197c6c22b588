"""Find the n-grams that give authors away, and filter them out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import BlackgramError

if TYPE_CHECKING:
    from .answers.vectorizer import StyleVectorizer
    from .api import Database
    from .training.models.sentence_module import StyleModule as StyleModule

__all__ = ["BlackgramError", "Database", "StyleVectorizer"]

# Imported on first use, so that `blackgram --help` and a bare GPU node load only what they need.
_HOMES = {
    "Database": ".api",
    "StyleVectorizer": ".answers.vectorizer",
    "StyleModule": ".training.models.sentence_module",  # not in __all__, since it needs an extra
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("blackgram")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
