"""Who wrote which part: overlapping windows along a text, and where the hand changes."""

import numpy as np
import polars as pl

from ...errors import BlackgramError

# Set by judgement: no fitting is on record. benchmarks/scholars.py checks the result.
STEPS = 4  # from one window to the first that does not overlap it
SMALLEST_WINDOW, LARGEST_WINDOW, USUAL_WINDOWS = 2000, 6000, 10
MOST_WINDOWS = 20_000
CHANGE = 0.03  # the chance of a new hand at each step
EVIDENCE = 0.4  # the power of a window's probabilities: its neighbours hold most of its text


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


def smoothed(probabilities: np.ndarray, wholes: pl.Series) -> np.ndarray:
    """Each window in the light of the rest of its text, where one hand tends to go on."""
    starts = np.unique(wholes.to_numpy(), return_index=True)[1]
    parts = np.split(probabilities, starts[1:])
    return np.concatenate([_forward_backward(one) if len(one) > 1 else one for one in parts])


def _forward_backward(probabilities: np.ndarray) -> np.ndarray:
    evidence = probabilities.clip(min=1e-12) ** EVIDENCE

    def expectations(windows: np.ndarray) -> np.ndarray:
        found = np.full(windows.shape, 1 / windows.shape[1])
        for at, window in enumerate(windows[:-1]):
            belief = found[at] * window / (found[at] @ window)
            found[at + 1] = (1 - CHANGE) * belief + CHANGE * (1 - belief) / (len(belief) - 1)
        return found

    joint = expectations(evidence) * evidence * expectations(evidence[::-1])[::-1]
    return joint / joint.sum(1, keepdims=True)


def stretches_of(
    windows: pl.DataFrame, probabilities: np.ndarray
) -> tuple[pl.DataFrame, np.ndarray]:
    """The runs of one best answer, which meet halfway between two windows' middles.

    Also gives each window's stretch.
    """
    middle = (pl.col("start_char") + pl.col("end_char")) // 2
    rows = windows.with_columns(best=probabilities.argmax(1)).with_columns(
        stretch=pl.struct("whole", "best").rle_id(),
        start_char=((middle + middle.shift()) // 2).over("whole").fill_null(pl.col("start_char")),
        end_char=((middle + middle.shift(-1)) // 2).over("whole").fill_null(pl.col("end_char")),
    )
    spans = rows.group_by("stretch", maintain_order=True).agg(
        pl.first("whole", "doc_id", "start_char"), pl.last("end_char")
    )
    return spans.drop("stretch"), rows["stretch"].to_numpy()
