"""Printing: results to stdout; progress, warnings and errors to stderr. Text stays text."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, NoReturn

from rich import box
from rich import progress as columns
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..progress import Progress

if TYPE_CHECKING:
    import polars as pl
Styled = tuple[str, str]  # a text and its style

# Control characters, and the marks that reverse the direction of what follows them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 10_000
_GAP = 3  # between a table's columns
PAGE_ROWS = 500


def safe(text: object) -> str:
    """The text with whatever a terminal would act on written as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text).replace("\r\n", "\n"))


def _stop_quietly() -> NoReturn:
    """The pipe's reader has seen enough, as `head` does. That is no error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit
    sys.exit(0)


def console(*, stderr: bool = False) -> Console:
    """It reads no markup in strings, and wraps no line that goes to a pipe."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not stderr:
        vars(made)["on_broken_pipe"] = _stop_quietly
    if not made.is_terminal:
        made.width = _PIPE_WIDTH
    return made


def say(text: str = "", style: str = "", *, beside: str = "table") -> None:
    """`beside` CSV or JSON, it keeps out of their way on stderr."""
    console(stderr=beside != "table").print(Text(safe(text), style), soft_wrap=True)


def say_indented(margin: str, *parts: Styled, hanging: int = 0) -> None:
    """One safe line, wrapped to the terminal, with the later lines clear of the margin."""
    out, indent, text = console(), len(margin) + hanging, Text.assemble(*parts)
    lines = text.wrap(out, max(10, out.width - indent)) if out.is_terminal else [text]
    out.print(Text(margin) + Text("\n" + " " * indent).join(lines), soft_wrap=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        _labelled("Warning: ", "bold yellow", warning)


def print_error(message: str) -> None:
    _labelled("Error: ", "bold red", message)


def _labelled(label: str, style: str, message: str) -> None:
    console(stderr=True).print(Text.assemble((label, style), safe(message)), soft_wrap=True)


def print_rows(rows: "pl.DataFrame | Iterable[pl.DataFrame]", format: str = "table") -> None:
    """A frame, or the frames of one long result as they come. The first may be empty."""
    import polars as pl

    frames = [rows] if isinstance(rows, pl.DataFrame) else rows
    try:
        {"table": _print_table, "csv": _print_csv, "json": _print_json}[format](frames)
        sys.stdout.flush()
    except BrokenPipeError:
        _stop_quietly()


def _print_table(frames: Iterable["pl.DataFrame"]) -> None:
    """Full pages and then the rest, however the rows were batched."""
    waiting = None
    for frame in frames:
        waiting = frame if waiting is None else waiting.vstack(frame)
        while waiting.height > PAGE_ROWS:
            _print_page(waiting.head(PAGE_ROWS))
            waiting = waiting.slice(PAGE_ROWS)
    if waiting is not None:
        _print_page(waiting)


def _print_page(page: "pl.DataFrame") -> None:
    out, names = console(), [safe(name) for name in page.columns]
    rows = [[*map(_cell, row)] for row in page.rows()]
    if is_one_block := bool(rows) and _fits_unwrapped([names, *rows], out.width):
        # rich draws one tall row four times as fast as many rows.
        rows = [["\n".join(cells) for cells in zip(*rows, strict=True)]]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, kind in zip(names, page.dtypes, strict=True):
        table.add_column(
            Text(name),
            justify="right" if kind.is_numeric() else "left",
            overflow="fold",
            no_wrap=is_one_block,
        )
    for row in rows:
        table.add_row(*map(Text, row))
    out.print(table)


def _fits_unwrapped(rows: list[list[str]], width: int) -> bool:
    widths = [max(map(cell_len, cells)) + _GAP for cells in zip(*rows, strict=True)]
    return sum(widths) <= width and all("".join(row).isprintable() for row in rows)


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
        text = guarded_csv(cells, header=index == 0)
        sys.stdout.write(safe(text) if sys.stdout.isatty() else text)


def _as_json(column: "pl.Series") -> "pl.Series":
    encoded = column.to_frame("v").to_struct(column.name).struct.json_encode()
    return encoded.str.strip_prefix('{"v":').str.strip_suffix("}")


def _print_json(frames: Iterable["pl.DataFrame"]) -> None:
    import polars as pl

    as_numbers = pl.col(pl.Decimal).cast(pl.Float64)  # or they are quoted
    opening = "["
    for frame in frames:
        lines = frame.with_columns(as_numbers).write_ndjson()
        if objects := lines.rstrip("\n").replace("\n", ",\n"):
            print_data(opening + objects)
            opening = ",\n"
    sys.stdout.write("[]\n" if opening == "[" else "]\n")


def print_data(text: str) -> None:
    """JSON or TOML, with whatever a terminal would act on as an escape that both can read."""
    try:
        print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text), end="", flush=True)
    except BrokenPipeError:
        _stop_quietly()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, gone when the job ends. In a log, a line for each stage."""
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
