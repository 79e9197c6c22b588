"""Folders that divide a corpus, as stylo's and ELTeC's do, and so name no author."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

KNOWN = re.compile(r"(primary|training|train|reference)[_ -]?set", re.I)
UNKNOWN = re.compile(r"(secondary|test)[_ -]?set", re.I)
LEVEL = re.compile(r"level\d")  # of ELTeC's markup
_WHOLE = re.compile(r"[Cc]orpus|tei|TEI|xml|XML|txt|texts")
_SPLIT = {"train", "test"}  # either alone may be somebody's name


def subsets_among(folders: Collection[str]) -> set[str]:
    kinds = (KNOWN, UNKNOWN, LEVEL, _WHOLE)
    found = {name for name in folders if any(kind.fullmatch(name) for kind in kinds)}
    if _SPLIT.issubset(folders):
        found |= {*_SPLIT, "dev", "val", "validation"}.intersection(folders)
    return found


def top_folders(names: Iterable[str]) -> set[str]:
    return {name.partition("/")[0] for name in names if "/" in name}


def known_and_unknown(folder: Path) -> tuple[list[Path], list[Path]] | None:
    """stylo's two sets, if the folder has both."""
    inside = sorted(path for path in folder.iterdir() if path.is_dir())
    known, unknown = ([p for p in inside if kind.fullmatch(p.name)] for kind in (KNOWN, UNKNOWN))
    return (known, unknown) if known and unknown else None
