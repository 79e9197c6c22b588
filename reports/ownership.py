"""Which files in a `--figures` folder are one report's own, to replace and to remove."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import BlackgramError
from ..etl.output.targets import check_not_read, check_target
from ..files import written_whole
from ..wording import some

# The pictures and the plain tables that each report always has, so as to refuse before the work.
ALWAYS = {
    "attribution": ("probabilities held-out", "answers reasons rates opinions"),
    "explore": ("dendrogram consensus pca loadings distances", "neighbours"),
    "verification": ("tippett", "evidence"),
    "zeta": ("zeta segments", ""),
}
SUFFIXES = (".csv", ".svg", ".pdf")
Entry = tuple[str, str]  # a file's name and its SHA-256


@dataclass(frozen=True)
class FiguresFolder:
    path: Path
    report: str

    @property
    def manifest(self) -> Path:
        return self.path / f".blackgram-{self.report}.json"

    @property
    def certain_names(self) -> list[str]:
        drawn, tables = map(str.split, ALWAYS[self.report])
        return [name + end for name in drawn for end in SUFFIXES] + [f"{n}.csv" for n in tables]

    def check(self, protected: Collection[Path]) -> None:
        """As far as can be known before the work."""
        if self.path.is_file() or not self.path.absolute().parent.is_dir():
            raise BlackgramError(
                f"Figures cannot be written into {self.path}.\nGive --figures a folder's name."
            )
        self._spare(self.certain_names, protected)
        for name in self.certain_names[: len(SUFFIXES)]:  # one of each kind
            check_not_read(self.path / name, protected)
        listed = self._listed()
        others = self._others(self.certain_names, listed)
        # A whole set may be an earlier release's, which only the new files can show.
        if listed or len(others) < len(self.certain_names):
            self._refuse(others)

    def write(self, files: Mapping[str, bytes], protected: Collection[Path]) -> None:
        """The files take the place of the last set, of which the `protected` ones stay."""
        self._spare(files, protected)
        listed = self._listed()
        others = self._others(files, listed)
        self._refuse([name for name in others if not _is_same(self.path / name, files[name])])
        own = {entry for name in files.keys() | dict(listed) if (entry := self._entry(name))}
        own = {entry for entry in own if entry in listed or entry[0] in files}
        new = {(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()}
        self.path.mkdir(exist_ok=True)
        self._list(own | new)  # so that an interrupted run leaves no file unlisted
        for name, content in files.items():
            with written_whole(self.path / name) as partial:
                partial.write_bytes(content)
        for stale in (self.path / name for name, _ in own if name not in files):
            if not any(other.exists() and stale.samefile(other) for other in protected):
                stale.unlink()
        self._list(new)

    def _spare(self, names: Collection[str], protected: Collection[Path]) -> None:
        for file in filter(Path.exists, (self.path / name for name in names)):
            check_target(file, protected, SUFFIXES)

    def _others(self, names: Collection[str], listed: set[Entry]) -> list[str]:
        """Those of the names that are taken, by a file that is not as the manifest has it."""
        taken = (n for n in names if (self.path / n).exists() or (self.path / n).is_symlink())
        return [name for name in taken if self._entry(name) not in listed]

    def _refuse(self, names: list[str]) -> None:
        if names:
            raise BlackgramError(
                f"--figures would overwrite files in {self.path} that have been changed, or that "
                f"this command has no record of writing: {some(names, 5)}.\n"
                "Move or delete them, or give --figures another folder."
            )

    def _entry(self, name: str) -> Entry | None:
        file = self.path / name
        if not _is_plain_file(file):
            return None
        return name, hashlib.sha256(file.read_bytes()).hexdigest()

    def _listed(self) -> set[Entry]:
        """A damaged manifest lists nothing, and none lists a file outside its folder."""
        try:
            entries = json.loads(self.manifest.read_bytes())
            return {(name, digest) for name, digest in entries if Path(name).name == name}
        except (FileNotFoundError, TypeError, ValueError):
            return set()

    def _list(self, entries: set[Entry]) -> None:
        with written_whole(self.manifest) as partial:
            partial.write_text(json.dumps(sorted(entries)), encoding="utf-8")


def _is_plain_file(file: Path) -> bool:
    return file.is_file() and not file.is_symlink()


def _is_same(file: Path, content: bytes) -> bool:
    """Then nothing is lost by replacing it, whoever wrote it."""
    return _is_plain_file(file) and file.read_bytes() == content
