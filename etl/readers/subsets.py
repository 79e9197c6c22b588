"""Folders that divide a corpus and so name no author, as stylo's do, and those that may."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from ...notices import Notices
from ...wording import some

KNOWN = re.compile(r"(primary|training|train|reference)[_ -]?set", re.I)
UNKNOWN = re.compile(r"(secondary|test)[_ -]?set", re.I)
LEVEL = re.compile(r"level\d")  # of ELTeC's markup
_WHOLE = re.compile(r"[Cc]orpus|tei|TEI|xml|XML|txt|texts")


def subsets_among(folders: Collection[str]) -> set[str]:
    kinds = (KNOWN, UNKNOWN, LEVEL, _WHOLE)
    found = {name for name in folders if any(kind.fullmatch(name) for kind in kinds)}
    for start in (name.removesuffix("train") for name in folders if name.endswith("train")):
        if f"{start}test" in folders:  # either alone may be somebody's name
            found |= {start + end for end in ("train", "test", "dev", "val", "validation")}
    return found.intersection(folders)


def top_folders(names: Iterable[str]) -> set[str]:
    return {name.partition("/")[0] for name in names if "/" in name}


def known_and_unknown(folder: Path) -> tuple[list[Path], list[Path]] | None:
    """stylo's two sets, if the folder has both."""
    inside = sorted(path for path in folder.iterdir() if path.is_dir())
    known, unknown = ([p for p in inside if kind.fullmatch(p.name)] for kind in (KNOWN, UNKNOWN))
    return (known, unknown) if known and unknown else None


class AuthorFolders:
    """Watches the folders that are taken for authors, since another level may be meant."""

    def __init__(self) -> None:
        self._named = defaultdict[str, set[str | None]](set)  # by the headers in each folder
        self._holders = defaultdict[tuple[str, str], set[str]](set)  # of each name further down

    def see(self, subset: str, path: str, named: str | None) -> None:
        folder, _, rest = path.partition("/")
        self._named[subset + folder].add(named)
        if found := re.match(r"([^\W\d][^/]*)/|([^\W\d_]+)_", rest):
            above = "[^/]+/" * (1 + bool(subset))
            pattern = f"^{above}([^/]+)/" if found[1] else "^(.+?)_"
            self._holders[pattern, found[1] or found[2]].add(folder)

    def note_doubts(self, source: str, notices: Notices) -> None:
        folders = list(self._named)
        mixed = [folder for folder in folders if len(self._named[folder] - {None}) > 1]
        shared = sorted(key for key, holders in self._holders.items() if len(holders) > 1)
        if len(folders) == 1:  # an archive unpacks into one more folder
            notices.add(
                "one-author-folder",
                f"{source} has one folder of texts, so {Path(folders[0]).name} is their author.",
                f"If the authors are inside it, give {source}/{folders[0]}.",
            )
        elif mixed:
            notices.add(
                "mixed-folders",
                "These folders are taken for authors, but the headers in each name several: "
                f"{some(mixed)}.",
                f"To go by the headers, give the folders themselves, like {source}/{mixed[0]}.",
                len(mixed),
            )
        elif shared and len(shared) >= len(folders):  # authors outnumber genres or years
            notices.add(
                "doubtful-level",
                f"The folders {some(folders)} are taken for the authors, but the same names stand "
                f"in several of them: {some([name for _, name in shared])}.",
                f"If those are the authors, add --author-pattern '{shared[0][0]}'.",
            )
