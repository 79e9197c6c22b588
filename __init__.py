"""Find the n-grams that give authors away, and filter them out."""

from typing import TYPE_CHECKING, Any

from .errors import BlackgramError
from .moved import found_in

if TYPE_CHECKING:
    from .answers.vectorizer import StyleVectorizer
    from .api import Database

__all__ = ["BlackgramError", "Database", "StyleVectorizer"]

# Imported on first use, so that `blackgram --help` and a bare GPU node load only what they need.
_on_first_use = found_in(__name__, Database="api", StyleVectorizer="answers.vectorizer")


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("blackgram")
    return _on_first_use(name)
