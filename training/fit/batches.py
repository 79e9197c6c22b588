"""From an arm's documents to batches, without holding the documents in memory.

One pass turns them into the encoder's units, in a temporary file. A step's batch then follows from
the seed and the step's number alone, which is all that resuming needs.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import torch

from ..data.dataset import Census, Rows
from ..encoders.base import Batch, Encoder, Recipe

BATCHES_SORTED_TOGETHER = 32
PREFETCH_THREADS = 2
PREFETCHED = 6

Windows = np.ndarray  # a row for each window: its document, and where in that it starts


@dataclass(frozen=True)
class Documents:
    """Encoded documents, in the order of their authors."""

    units: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    authors: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    @classmethod
    def encode(
        cls, parts: Iterable[Rows], encoder: Encoder, census: Census, folder: Path
    ) -> "Documents | None":
        columns = []
        with TemporaryFile(dir=folder) as file:
            for rows in parts:
                encoded = encoder.encode(rows.texts)
                file.write(np.concatenate(encoded).tobytes())
                sizes = np.array([len(units) for units in encoded])
                columns.append((rows.keys, census.numbered(rows.authors), sizes))
            if file.tell() == 0:
                return None
            file.flush()
            units = np.asarray(np.memmap(file, encoded[0].dtype, "r"))
        keys, authors, lengths = map(np.concatenate, zip(*columns, strict=True))
        order = np.lexsort((keys, authors))
        order = order[lengths[order] > 0]
        return cls(units, (lengths.cumsum() - lengths)[order], lengths[order], authors[order])

    def sizes(self, windows: Windows, window: int) -> np.ndarray:
        return np.minimum(window, self.lengths[windows[:, 0]] - windows[:, 1])

    def batch(self, windows: Windows, encoder: Encoder) -> Batch:
        documents = windows[:, 0]
        starts = self.starts[documents] + windows[:, 1]
        ends = starts + self.sizes(windows, encoder.recipe.window)
        runs = [self.units[start:end] for start, end in zip(starts, ends, strict=True)]
        return encoder.collate(runs) | {
            "authors": torch.from_numpy(self.authors[documents]),
            "documents": torch.from_numpy(documents.copy()),
        }


def plan_epoch(
    documents: Documents, recipe: Recipe, n_steps: int, random: np.random.Generator
) -> list[Windows]:
    """The windows of each step's batch."""
    n_windows = n_steps * recipe.batch_size
    if recipe.sampling == "balanced":
        windows = _balanced_windows(documents, recipe, n_windows, random)
    else:
        windows = _fixed_windows(documents, recipe)
        n_passes = -(-n_windows // len(windows))
        windows = np.concatenate([random.permutation(windows) for _ in range(n_passes)])[:n_windows]
    if recipe.per_author == 1:  # windows of like length go together, so that little is padding
        stretch = np.arange(n_windows) // (BATCHES_SORTED_TOGETHER * recipe.batch_size)
        windows = windows[np.lexsort((documents.sizes(windows, recipe.window), stretch))]
    return list(random.permutation(windows.reshape(n_steps, recipe.batch_size, 2)))


def plan_validation(documents: Documents, recipe: Recipe) -> list[Windows]:
    """A window of each document, shuffled: a time limit may leave only the first batches."""
    random = np.random.default_rng(0)
    slack = np.maximum(documents.lengths - recipe.window, 0) * (recipe.sampling == "balanced")
    windows = random.permutation(np.c_[np.arange(len(slack)), random.integers(0, slack + 1)])
    return np.array_split(windows, -(-len(windows) // recipe.batch_size))


def _fixed_windows(documents: Documents, recipe: Recipe) -> Windows:
    counts = -(-documents.lengths // recipe.window)
    if recipe.sampling == "first":
        counts = np.ones_like(counts)
    owners = np.repeat(np.arange(len(documents)), counts)
    nth = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    return np.stack([owners, nth * recipe.window], 1)


def _balanced_windows(
    documents: Documents, recipe: Recipe, n_windows: int, random: np.random.Generator
) -> Windows:
    firsts = np.unique(documents.authors, return_index=True)[1]
    n_rounds = -(-n_windows // (len(firsts) * recipe.per_author))
    rounds = random.permuted(np.tile(np.arange(len(firsts)), (n_rounds, 1)), axis=1)
    authors = rounds.ravel().repeat(recipe.per_author)[:n_windows]
    # A document's chance grows with its length, up to a few windows' worth.
    bounds = np.r_[0, np.minimum(documents.lengths, 2 * recipe.window).cumsum()]
    author_bounds = bounds[np.r_[firsts, len(documents)]]
    points = random.integers(author_bounds[authors], author_bounds[authors + 1])
    chosen = np.searchsorted(bounds, points, "right") - 1
    # Starts past either end are moved in, or openings and sign-offs would hardly ever be seen.
    slack = np.maximum(documents.lengths[chosen] - recipe.window, 0)
    starts = random.integers(-recipe.window // 2, slack + recipe.window // 2 + 1)
    return np.stack([chosen, starts.clip(0, slack)], 1)


def prefetched(
    plans: Iterable[Windows], make: Callable[[Windows], Batch]
) -> Iterator[tuple[Windows, Batch]]:
    """Each plan with its batch, in order, made ahead by background threads.

    DataLoader's workers are processes. Forked ones pass every batch through /dev/shm, of which the
    bag's take 290 MB, and spawned ones run a user's script again unless it has a main guard.
    """
    pending: deque[tuple[Windows, Future[Batch]]] = deque()
    with ThreadPoolExecutor(PREFETCH_THREADS) as pool:
        for windows in plans:
            pending.append((windows, pool.submit(make, windows)))
            if len(pending) > PREFETCHED:
                windows, batch = pending.popleft()
                yield windows, batch.result()
        for windows, batch in pending:
            yield windows, batch.result()
