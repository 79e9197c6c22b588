"""A file's name, bytes and lines."""

import bz2
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pyzstd
import webencodings

from ...errors import BlackgramError, NoRowsError, first_line
from ...notices import Notices
from ..text.normal_forms import composed
from . import limits

STDIN = Path("-")
# Reddit's dumps need a window of 2 GB, which zstd refuses unless it is told.
_ZSTD = partial(pyzstd.open, level_or_option={pyzstd.DParameter.windowLogMax: 31})
COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".zst": _ZSTD, ".zstd": _ZSTD, ".bz2": bz2.open}
PIECE_CHARS = 1 << 20
HEAD_BYTES = 4096
_TWITTER_ARCHIVE = re.compile(r"tweets?(-part\d+)?\.js")
# Enron's and MH's files are numbered, and a Maildir's begin with the time.
MAIL_FILE = re.compile(r"(?:^|/)(?:\d+\.?|(?:cur|new)/\d{9,}\.[^/]+)$")

Row = dict[str, str | None]  # of a file that is no table: `text`, and any other columns
UNREADABLE = "unreadable"  # in place of those: why the row is left out from among others


class WrongEncodingError(BlackgramError):
    pass


def as_text(path: Path) -> str:
    """A path that reads the same under every locale, and from macOS's decomposed names."""
    return composed(os.fsencode(path.as_posix()).decode(errors="backslashreplace"))


def whole_characters(text: str) -> str:
    """Tweets cut short end in half an emoji, which UTF-8 cannot hold."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def without_compression(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def format_of(path: Path) -> str:
    inner = without_compression(path)
    if _TWITTER_ARCHIVE.fullmatch(inner.name) or (path.suffix == ".zst" and not inner.suffix):
        return ".json"  # Reddit's dumps are named like RC_2019-01.zst
    return (
        ".eml" if MAIL_FILE.search(path.as_posix()) and not path.is_fifo() else inner.suffix.lower()
    )


def codec_for(label: str) -> str | None:
    """What browsers take a label for, or else Python. None if it names no 8-bit encoding."""
    found = webencodings.lookup(label.lower().replace("latin-1", "latin1"))
    name = found.codec_info.name if found and found.name != "replacement" else label
    with suppress(LookupError, ValueError):
        if b"<p>".decode(name) == "<p>" and not re.search("ascii|utf|user", label + name, re.I):
            return name.replace("gbk", "gb18030")  # as the standard says, unlike the library
    return None


def check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        raise BlackgramError(
            f"--encoding {encoding} is unknown.\n"
            "Give a name such as utf-8, cp1252, latin-1, utf-16 or gb18030."
        ) from None


@dataclass(frozen=True)
class InputFile:
    path: Path
    encoding: str | None = None
    encoding_cure: str = (
        "Name its encoding, such as --encoding cp1252 (Windows), latin-1 or utf-16."
    )
    content: bytes | None = None  # of a part of the file, to be read in its place
    notices: Notices = field(default_factory=Notices)

    @property
    def name(self) -> str:
        return "standard input" if self.path == STDIN else as_text(self.path)

    @contextmanager
    def open(self, seekable: bool = False) -> Iterator[BinaryIO]:
        """The decompressed bytes. Formats that must seek are compressed in themselves."""
        if self.content is not None:
            yield io.BytesIO(self.content)
            return
        compression = COMPRESSIONS.get(self.path.suffix.lower())
        if compression and seekable:
            raise BlackgramError(f"{self.name} is compressed twice over.\nUnpack it first.")
        try:
            with (
                nullcontext(sys.stdin.buffer) if self.path == STDIN else self.path.open("rb") as raw
            ):
                yield compression(raw) if compression else raw
        except (OSError, EOFError, zlib.error, pyzstd.ZstdError) as error:
            cause = getattr(error, "strerror", None) or first_line(error)
            raise BlackgramError(
                f"{self.name} cannot be read: {cause}.\n"
                "Check the path, and that the file is whole, readable, and what its name says."
            ) from None

    def head(self, most_bytes: int) -> bytes:
        with self.open() as stream:
            return stream.read(most_bytes)

    def damaged(self, cause: str) -> BlackgramError:
        return BlackgramError(
            f"{self.name} is damaged, or is not a {format_of(self.path)} file: {cause}.\n"
            "Get a whole copy, or open it and save it again."
        )

    @contextmanager
    def damaged_by(self, *faults: type[Exception]) -> Iterator[None]:
        """For a library's errors, which say what is wrong but not in which file."""
        try:
            yield
        except faults as error:
            raise self.damaged(first_line(error)[:200].rstrip(".") or "it is cut short") from None

    def empty(self) -> BlackgramError:
        return NoRowsError(f"{self.name} is empty.\nExport it again, or move it away.")

    def encrypted(self) -> BlackgramError:
        return BlackgramError(
            f"{self.name} is encrypted.\nGive a copy that has no password or copy protection."
        )

    def pieces(self, newline: str | None = None, errors: str = "strict") -> Iterator[str]:
        """The text line by line, with long lines in several pieces, so that limits apply early."""
        line, head = 1, ""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding or "utf-8", errors, newline)
            try:
                piece = text.readline(PIECE_CHARS).removeprefix("\ufeff")
                while piece:
                    if line <= 2 and len(head) < HEAD_BYTES:
                        head += piece[:HEAD_BYTES]
                        self.check_for_nuls(head.encode("latin-1", "replace"))
                    yield piece
                    line += piece.endswith(("\n", "\r"))
                    piece = text.readline(PIECE_CHARS)
            except UnicodeError as error:
                raise self._wrong_encoding(error, line) from None
            finally:
                text.detach()  # or it would close standard input

    def check_for_nuls(self, head: bytes) -> None:
        """UTF-16 passes for UTF-8, with a NUL beside each space and each Latin letter."""
        n_blanks = len(re.findall(rb"[ \n]", head))
        n_beside_nul = len(re.findall(rb"(?<=\0)[ \n]|[ \n](?=\0)", head))
        is_alternating = re.match(rb"\0{0,3}(?:[^\0]\0{1,3}){3}", head)
        if not is_alternating and (n_beside_nul < 2 or 2 * n_beside_nul <= n_blanks):
            return
        name = "utf-32" if re.search(rb"[^\0]\0{3}[^\0]", head) else "utf-16"
        if not head.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
            name += "-be" if head[::2].count(0) > head[1::2].count(0) else "-le"
        has_flag = "--encoding" in self.encoding_cure
        raise BlackgramError(
            f"{self.name} is not {self.encoding or 'UTF-8'} text: it is full of NUL characters, "
            f"as {name.upper()} is.\n"
            + (f"Read it with --encoding {name}." if has_flag else self.encoding_cure)
        )

    def _wrong_encoding(self, error: UnicodeError, line: int) -> BlackgramError:
        found = str(error)
        if isinstance(error, UnicodeDecodeError):
            if line == 1:
                self.check_for_nuls(error.object[:HEAD_BYTES])
            line += error.object[: error.start].count(b"\n")
            found = f"byte 0x{error.object[error.start]:02x}"
        return WrongEncodingError(
            f"{self.name} is not {self.encoding or 'UTF-8'} text: line {line:,} has {found}.\n"
            + self.encoding_cure
        )

    def text(self, most_chars: int, newline: str | None = None, errors: str = "strict") -> str:
        pieces, size = [], 0
        for piece in self.pieces(newline, errors):
            pieces.append(piece)
            size += len(piece)
            if size > most_chars:
                raise limits.file_too_long(self.name, most_chars)
        return "".join(pieces)
