"""Which of a table's columns hold the author, the text and the id."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import BlackgramError
from ...notices import Notices
from ...settings.etl import ReadSettings
from .streams import whole_characters

# Best first. Two columns from one line are a question for the user, since either may be meant.
USUAL_NAMES = {
    "author": (
        "author",
        "author_id",
        "author_name",
        "authors writer creator byline speaker sender poster auteur autor",
        "user_id",
        "user username screen_name",
    ),
    "text": (
        "text",
        "full_text body content contents texte texto",
        "message post comment document article review review_text comment_text post_text tweet "
        "selftext transcript speech essay passage",
    ),
    "id": ("doc_id", "document_id", "id", "text_id post_id article_id message_id comment_id"),
}
MOST_LISTED = 30


@dataclass(frozen=True)
class Columns:
    """Where the author, the text and the id come from."""

    author: str | None
    text: str
    doc_id: str | None
    in_table: bool = True  # they are columns' names; or else a few words, like "the folder's name"
    work: str | None = None  # the column that tells which rows are passages of one text


@dataclass(frozen=True)
class Request:
    """What the caller wants of every source, and what the readers have to tell the user."""

    settings: ReadSettings
    need_author: bool = True
    is_evidence: bool = False  # the texts of a case, and not a corpus
    remembered: ReadSettings = field(default_factory=ReadSettings)  # columns to prefer
    notices: Notices = field(default_factory=Notices)
    people: dict[str, str] = field(default_factory=dict)  # the chats' authors so far, by id

    @property
    def named(self) -> dict[str, str]:
        """The columns that the user chose, now or for the run, by role."""
        return _named_in(self.remembered) | self.given

    @property
    def given(self) -> dict[str, str]:
        return _named_in(self.settings)

    def columns(self, source: str, names: Sequence[str]) -> Columns:
        required = {"text", *self.given}
        # New text needs no author, but one that it names must be known, so that the name can go.
        names_one = not self.is_evidence and self.candidates("author", names)
        if (self.need_author or names_one) and self.settings["author_pattern"] is None:
            required.add("author")
        chosen = {}
        for role in {**self.named, **USUAL_NAMES}:  # a mistyped name is the first thing to say
            found = self.candidates(role, names)
            if len(found) == 1:
                chosen[role] = found[0]
                was = self.named.get(role, found[0])
                if key_of(found[0]) not in (key_of(was), "author", "text", "docid"):
                    self.notices.add(
                        "other-column",
                        f"{source} has no column {was}, as the run's source had, so the {role} is "
                        f"read from {found[0]}.",
                        f"Name another with --{role}-column.",
                    )
            elif role in required:
                raise _unclear(source, role, found) if found else self._lacks(source, role, names)
        if chosen["text"] == chosen.get("author"):
            raise BlackgramError(
                f"--author-column and --text-column both name {chosen['text']}.\n"
                "Name two different columns."
            )
        return Columns(chosen.get("author"), chosen["text"], chosen.get("id"))

    def note_idle_columns(self, source: str, roles: Iterable[str]) -> None:
        for role in roles:
            self.notices.add("idle-flag", f"--{role}-column does not apply to {source}.")

    def n_named(self, cells: Sequence[str]) -> int:
        """How many of the author and the text a row names."""
        return sum(bool(self.candidates(role, cells)) for role in ("author", "text"))

    def candidates(self, role: str, names: Sequence[str]) -> list[str]:
        if role in self.named:
            exact = [name for name in names if name == self.named[role]]
            found = exact or _spelled_like([self.named[role]], names)
            if found or role in self.given:
                return found
        taken = _spelled_like(self.named.values(), names)
        free = [name for name in names if name not in taken]
        matches = (_spelled_like(usual.split(), free) for usual in USUAL_NAMES[role])
        return next(filter(None, matches), [])

    def _lacks(self, source: str, role: str, names: Sequence[str]) -> BlackgramError:
        wanted = f"column {self.named[role]}" if role in self.named else f"{role} column"
        known = {name for other in USUAL_NAMES for name in self.candidates(other, names)}
        spare = [name for name in names if name and name not in known]
        example = _as_argument(spare[0]) if len(spare) == 1 else "NAME"
        return BlackgramError(
            f"{source} has no {wanted}. Its columns are: {listed(names)}.\n"
            f"Name it with --{role}-column {example}."
        )


def _named_in(settings: Mapping[str, Any]) -> dict[str, str]:
    names = {role: settings.get(f"{role}_column") for role in USUAL_NAMES}
    return {role: name for role, name in names.items() if name is not None}


def is_usual(name: str) -> bool:
    return any(_spelled_like(" ".join(ranks).split(), [name]) for ranks in USUAL_NAMES.values())


def _unclear(source: str, role: str, found: Sequence[str]) -> BlackgramError:
    cure = f"Choose with --{role}-column {_as_argument(found[0])}."
    return BlackgramError(
        f"{source} has several columns that may hold the {role}: {listed(found)}.\n"
        + (cure if len(set(found)) > 1 else "Rename all but one.")
    )


def listed(names: Sequence[str]) -> str:
    shown = [name if len(name) <= 40 else f"{name[:40]}…" for name in names if name]
    return ", ".join(shown[:MOST_LISTED] + ["…"] * (len(shown) > MOST_LISTED)) or "(none)"


def _as_argument(name: str) -> str:
    return (
        name if re.fullmatch(r"[\w.-]{1,40}", name) else f'"{name}"' if len(name) < 40 else "NAME"
    )


def _spelled_like(wanted: Iterable[str], names: Sequence[str]) -> list[str]:
    keys = {key_of(name) for name in wanted}
    return [name for name in names if key_of(name) in keys]


def key_of(name: str) -> str:
    """`Doc ID`, `doc_id` and `docId` are one name."""
    return re.sub(r"[\s_.\-\ufeff]", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def storable(name: str) -> str:
    """Polars reads `*` and `^…$` as patterns, and Arrow ends a name at a NUL."""
    name = whole_characters(name).replace("\0", "") or "column"
    return f"{name}_" if re.fullmatch(r"\*|\^.*\$", name, re.DOTALL) else name


def distinct(names: Iterable[str]) -> list[str]:
    """Names that differ even to SQL, which ignores case: a second `date` becomes `date_2`."""
    used: set[str] = set()
    result = []
    for name in map(storable, names):
        unique, number = name, 1
        while unique.lower() in used:
            number += 1
            unique = f"{name}_{number}"
        used.add(unique.lower())
        result.append(unique)
    return result
