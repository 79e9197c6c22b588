"""Printing: results to stdout; progress, warnings and errors to stderr. Text stays text."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, NoReturn

from ..progress import Progress

if TYPE_CHECKING:
    import polars as pl
    from rich.console import Console

    from ..sql.pages import Page

Styled = tuple[str, str]  # a text and its style

# Control characters, and the marks that reverse the direction of what follows them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 10_000


def safe(text: object) -> str:
    """The text with whatever a terminal would act on written as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text).replace("\r\n", "\n"))


def _stop_quietly() -> NoReturn:
    """The pipe's reader has seen enough, as `head` does. That is no error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit
    sys.exit(0)


def console(*, stderr: bool = False) -> "Console":
    """It reads no markup in strings, and wraps no line that goes to a pipe."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not stderr:
        vars(made)["on_broken_pipe"] = _stop_quietly
    if not made.is_terminal:
        made.width = _PIPE_WIDTH
    return made


def _is_unstyled() -> bool:
    """Then rich would only copy the text, and takes longer to import than a lookup does to run."""
    is_forced = "FORCE_COLOR" in os.environ or "TTY_COMPATIBLE" in os.environ
    return not (is_forced or sys.stdout.isatty())


@contextmanager
def _until_the_pipe_closes() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        _stop_quietly()


def _write_line(text: str) -> None:
    with _until_the_pipe_closes():
        print(text)


def say(text: str = "", style: str = "", *, beside: str = "table") -> None:
    """`beside` CSV or JSON, it keeps out of their way on stderr."""
    if beside == "table" and _is_unstyled() and "\t" not in text:
        return _write_line(safe(text))
    from rich.text import Text

    console(stderr=beside != "table").print(Text(safe(text), style), soft_wrap=True)


def say_indented(margin: str, *parts: Styled, hanging: int = 0) -> None:
    """One safe line, wrapped to the terminal, with the later lines clear of the margin."""
    if _is_unstyled():
        return _write_line(margin + "".join(text for text, _ in parts))
    from rich.text import Text

    out, indent, text = console(), len(margin) + hanging, Text.assemble(*parts)
    lines = text.wrap(out, max(10, out.width - indent)) if out.is_terminal else [text]
    out.print(Text(margin) + Text("\n" + " " * indent).join(lines), soft_wrap=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        _labelled("Warning: ", "bold yellow", warning)


def print_error(message: str) -> None:
    _labelled("Error: ", "bold red", message)


def _labelled(label: str, style: str, message: str) -> None:
    from rich.text import Text

    console(stderr=True).print(Text.assemble((label, style), safe(message)), soft_wrap=True)


def print_rows(rows: "pl.DataFrame | Iterable[pl.DataFrame]", format: str = "table") -> None:
    """A frame, or the frames of one long result as they come. The first may be empty."""
    import polars as pl

    frames = [rows] if isinstance(rows, pl.DataFrame) else rows
    with _until_the_pipe_closes():
        {"table": _print_table, "csv": _print_csv, "json": _print_json}[format](frames)


def print_records(names: Sequence[str], rows: Sequence[Iterable[Any]], format: str) -> None:
    """As `print_rows` prints CSV or JSON, for the few rows of a lookup."""
    from .records import csv_lines, json_lines

    with _until_the_pipe_closes():
        if format == "csv":
            _write_csv(csv_lines([names, *rows]))
        else:
            _write_json([json_lines(names, rows)])


def _print_table(frames: Iterable["pl.DataFrame"]) -> None:
    from ..sql.pages import pages_of_frames

    print_pages(pages_of_frames(frames))


def print_pages(pages: Iterable["Page"]) -> None:
    for is_numeric, rows in pages:
        lines = [[safe(name) for name in is_numeric], *([*map(_cell, row)] for row in rows)]
        to_right = list(is_numeric.values())
        if _is_unstyled() and (aligned := _aligned(lines, to_right)):
            _write_line(aligned)
        else:
            _draw_table(lines, to_right)


def _aligned(lines: list[list[str]], to_right: list[bool]) -> str | None:
    """What `_draw_table` would give, if no cell needs more than one line."""
    everything = "".join(map("".join, lines))
    if not everything.isprintable():
        return None
    length: Callable[[str], int] = len
    if not everything.isascii():
        from rich.cells import cell_len as length
    widths = [max(1, *map(length, column)) for column in zip(*lines, strict=True)]

    def padded(cell: str, width: int, is_right: bool) -> str:
        space = " " * (width - length(cell))
        return space + cell if is_right else cell + space

    head, *body = ("   ".join(map(padded, line, widths, to_right)) for line in lines)
    return "\n".join([head, "─" * length(head), *body]) if length(head) <= _PIPE_WIDTH else None


def _draw_table(lines: list[list[str]], to_right: list[bool]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, is_right in zip(lines[0], to_right, strict=True):
        table.add_column(Text(name), justify="right" if is_right else "left", overflow="fold")
    for line in lines[1:]:
        table.add_row(*map(Text, line))
    console().print(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    return "" if value is None else safe(value)


def _print_csv(frames: Iterable["pl.DataFrame"]) -> None:
    import polars as pl

    from ..etl.output.spreadsheets import guarded_csv

    for index, frame in enumerate(frames):
        cells = frame.with_columns(
            _as_json(column) if column.dtype.is_nested() else column.cast(pl.String)
            for column in frame
            if not (column.dtype.is_numeric() or column.dtype == pl.Duration)
        ).with_columns(pl.col(pl.Duration).dt.to_string())
        _write_csv(guarded_csv(cells, header=index == 0))


def _write_csv(text: str) -> None:
    sys.stdout.write(safe(text) if sys.stdout.isatty() else text)


def _as_json(column: "pl.Series") -> "pl.Series":
    encoded = column.to_frame("v").to_struct(column.name).struct.json_encode()
    return encoded.str.strip_prefix('{"v":').str.strip_suffix("}")


def _print_json(frames: Iterable["pl.DataFrame"]) -> None:
    import polars as pl

    as_numbers = pl.col(pl.Decimal).cast(pl.Float64)  # or they are quoted
    _write_json(frame.with_columns(as_numbers).write_ndjson() for frame in frames)


def _write_json(parts: Iterable[str]) -> None:
    """Each part has an object on each line."""
    opening = "["
    for lines in parts:
        if objects := lines.rstrip("\n").replace("\n", ",\n"):
            escaped = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", objects)
            sys.stdout.write(opening + escaped)
            opening = ",\n"
    sys.stdout.write("[]\n" if opening == "[" else "]\n")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, gone when the job ends. In a log, a line for each stage."""
    from rich import progress as columns

    stderr = console(stderr=True)
    bar = columns.Progress(
        columns.SpinnerColumn(),
        columns.TextColumn("{task.description}", markup=False),
        columns.BarColumn(),
        columns.TextColumn("{task.fields[detail]}", markup=False),
        columns.TimeElapsedColumn(),
        console=stderr,
        transient=True,
        redirect_stdout=False,
        disable=not stderr.is_terminal,
    )
    current: dict[str, columns.TaskID] = {}

    def show(stage: str, done: int, total: int | None = None, note: str = "") -> None:
        count = f"{done:,}/{total:,}" if total else f"{done:,}" if done else ""
        detail = safe(f"{count} {note}".strip())
        if stage not in current:
            for finished in current.values():
                bar.remove_task(finished)
            current.clear()
            current[stage] = bar.add_task(safe(stage), total=total, detail=detail)
            if not stderr.is_terminal:
                stderr.print(safe(f"{stage}... {note}".strip()))
        bar.update(current[stage], completed=done, total=total, detail=detail)

    with bar if stderr.is_terminal else nullcontext():
        yield show
