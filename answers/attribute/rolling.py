"""Who wrote which part: overlapping windows along a text, and its stretches of one hand."""

import numpy as np
import polars as pl

from ...errors import BlackgramError

# Set by judgement: no fitting is on record.
STEPS = 4  # from one window to the first that does not overlap it
SMALLEST_WINDOW, LARGEST_WINDOW, USUAL_WINDOWS = 2000, 6000, 10
SHORTEST_KNOWN = 0.72  # of a window. Known passages are up to twice that, and so about as long.
MOST_WINDOWS = 20_000
SHOWN_CHARS = 200  # on each side of a change


def window_size(texts: pl.DataFrame) -> int:
    usual = texts.select(pl.col("text").str.len_chars().median()).item() // USUAL_WINDOWS
    return int(np.clip(usual, SMALLEST_WINDOW, LARGEST_WINDOW))


def windows_of(texts: pl.DataFrame, size: int) -> pl.DataFrame:
    """whole, doc_id, start_char, end_char and text. The last window ends where the text does."""
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    slack = (length - size).clip(0)
    n_steps = (slack * STEPS + size - 1) // size
    if (n_windows := texts.select((n_steps + 1).sum()).item()) > MOST_WINDOWS:
        raise BlackgramError(
            f"The texts have {n_windows:,} windows, over the limit of {MOST_WINDOWS:,}.\n"
            "Give fewer texts, or a larger --window."
        )
    rows = (
        texts.select("doc_id", length=length, slack=slack, n_steps=n_steps)
        .with_row_index("whole")
        .with_columns(step=pl.int_ranges(pl.col("n_steps") + 1))
        .explode("step")
        .with_columns(start_char=pl.col("step") * pl.col("slack") // pl.col("n_steps").clip(1))
        .select(
            "whole",
            "doc_id",
            "start_char",
            end_char=pl.min_horizontal(pl.col("start_char") + size, "length"),
        )
    )
    return with_text(rows, texts)


def with_text(spans: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    strings = texts["text"].to_list()  # Python finds a character at once, and Polars by counting
    cut = [
        strings[whole][start:end]
        for whole, start, end in spans.select("whole", "start_char", "end_char").iter_rows()
    ]
    return spans.with_columns(text=pl.Series(cut, dtype=pl.String))


def stretches_of(windows: pl.DataFrame, hands: np.ndarray) -> tuple[pl.DataFrame, np.ndarray]:
    """The runs of one best answer, which meet halfway between two windows' middles.

    Also gives each window's stretch.
    """
    middle = (pl.col("start_char") + pl.col("end_char")) // 2
    rows = windows.with_columns(best=hands).with_columns(
        stretch=pl.struct("whole", "best").rle_id(),
        start_char=((middle + middle.shift()) // 2).over("whole").fill_null(pl.col("start_char")),
        end_char=((middle + middle.shift(-1)) // 2).over("whole").fill_null(pl.col("end_char")),
    )
    spans = rows.group_by("stretch", maintain_order=True).agg(
        pl.first("whole", "doc_id", "start_char"), pl.last("end_char")
    )
    return spans.drop("stretch"), rows["stretch"].to_numpy()


def changes_in(stretches: pl.DataFrame) -> pl.DataFrame:
    """doc_id, at_char, the author `before` and `after`, and the text to the `left` and `right`."""
    text, doc_id = pl.col("text").str.replace_all(r"\s+", " "), pl.col("doc_id")
    return stretches.select(
        "doc_id",
        at_char="start_char",
        before=pl.col("author").shift(),
        after="author",
        left=text.str.tail(SHOWN_CHARS).shift(),
        right=text.str.head(SHOWN_CHARS),
    ).filter(doc_id == doc_id.shift())
