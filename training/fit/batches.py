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
from ..data.texts import Drawn
from ..encoders.base import Batch, Encoder, Recipe

BATCHES_SORTED_TOGETHER = 32
PREFETCH_THREADS = 2
PREFETCHED = 6
RIVAL_WINDOWS = (6000, 6000, 300)  # in units; a step takes one of these
PER_RIVAL = 6
FINAL_WINDOW, FEWEST_AT_DESK = 700, 4  # units; documents of an author for a source

Windows = np.ndarray  # a row for each window: its document, where in that it starts, its most units


@dataclass(frozen=True)
class Documents:
    """Encoded documents, in the order of their authors."""

    units: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    authors: np.ndarray
    sources: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    @classmethod
    def encode(
        cls, parts: Iterable[Rows], encoder: Encoder, census: Census, folder: Path
    ) -> "Documents | None":
        read = []
        with TemporaryFile(dir=folder) as file:
            for rows in parts:
                encoded = encoder.encode(rows.texts)
                file.write(np.concatenate(encoded).tobytes())
                sizes = np.array([len(units) for units in encoded])
                read.append((rows.keys, census.numbered(rows.authors), sizes, rows.sources))
            if file.tell() == 0:
                return None
            file.flush()
            units = np.asarray(np.memmap(file, encoded[0].dtype, "r"))
        keys, authors, lengths, sources = map(np.concatenate, zip(*read, strict=True))
        order = np.lexsort((keys, authors))
        order = order[lengths[order] > 0]
        columns = lengths.cumsum() - lengths, lengths, authors, sources
        return cls(units, *(column[order] for column in columns))

    def sizes(self, windows: Windows) -> np.ndarray:
        return np.minimum(windows[:, 2], self.lengths[windows[:, 0]] - windows[:, 1])

    def runs(self, windows: Windows) -> list[np.ndarray]:
        starts = self.starts[windows[:, 0]] + windows[:, 1]
        ends = starts + self.sizes(windows)
        return [self.units[start:end] for start, end in zip(starts, ends, strict=True)]

    def batch(self, windows: Windows, collate: Callable[[list[np.ndarray]], Batch]) -> Batch:
        documents = windows[:, 0]
        return collate(self.runs(windows)) | {
            "authors": torch.from_numpy(self.authors[documents]),
            "documents": torch.from_numpy(documents.copy()),
            "sources": torch.from_numpy(self.sources[documents]),
        }


def plan_epoch(
    documents: Documents, recipe: Recipe, n_steps: int, random: np.random.Generator
) -> list[Windows]:
    """The windows of each step's batch."""
    if recipe.sampling == "rivals":
        return _plans_with_rivals(documents, recipe, n_steps, random)
    n_windows = n_steps * recipe.batch_size
    if recipe.sampling == "balanced":
        windows = _balanced_windows(documents, recipe, n_windows, random)
    else:
        windows = _fixed_windows(documents, recipe)
        n_passes = -(-n_windows // len(windows))
        windows = np.concatenate([random.permutation(windows) for _ in range(n_passes)])[:n_windows]
    if recipe.per_author == 1:  # windows of like length go together, so that little is padding
        stretch = np.arange(n_windows) // (BATCHES_SORTED_TOGETHER * recipe.batch_size)
        windows = windows[np.lexsort((documents.sizes(windows), stretch))]
    return list(random.permutation(windows.reshape(n_steps, recipe.batch_size, 3)))


def plan_validation(documents: Documents, recipe: Recipe) -> list[Windows]:
    """A window of each document, shuffled: a time limit may leave only the first batches."""
    random = np.random.default_rng(0)
    slack = np.maximum(documents.lengths - recipe.window, 0) * (
        recipe.sampling in ("balanced", "rivals")
    )
    starts = random.integers(0, slack + 1)
    windows = random.permutation(_windows(np.arange(len(slack)), starts, recipe.window))
    return np.array_split(windows, -(-len(windows) // recipe.batch_size))


def _windows(documents: np.ndarray, starts: np.ndarray, size: int) -> Windows:
    return np.c_[documents, starts, np.full(len(starts), size)]


def _fixed_windows(documents: Documents, recipe: Recipe) -> Windows:
    counts = -(-documents.lengths // recipe.window)
    if recipe.sampling == "first":
        counts = np.ones_like(counts)
    owners = np.repeat(np.arange(len(documents)), counts)
    nth = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    return _windows(owners, nth * recipe.window, recipe.window)


def _balanced_windows(
    documents: Documents, recipe: Recipe, n_windows: int, random: np.random.Generator
) -> Windows:
    n_authors = len(np.unique(documents.authors))
    n_rounds = -(-n_windows // (n_authors * recipe.per_author))
    rounds = random.permuted(np.tile(np.arange(n_authors), (n_rounds, 1)), axis=1)
    authors = rounds.ravel().repeat(recipe.per_author)[:n_windows]
    return _windows_by(authors, documents, recipe, random)


def _windows_by(
    authors: np.ndarray, documents: Documents, recipe: Recipe, random: np.random.Generator
) -> Windows:
    """`authors` are numbered among those who have documents here."""
    firsts = np.unique(documents.authors, return_index=True)[1]
    # A document's chance grows with its length, up to a few windows' worth.
    bounds = np.r_[0, np.minimum(documents.lengths, 2 * recipe.window).cumsum()]
    author_bounds = bounds[np.r_[firsts, len(documents)]]
    points = random.integers(author_bounds[authors], author_bounds[authors + 1])
    chosen = np.searchsorted(bounds, points, "right") - 1
    return _windows_in(chosen, documents, recipe.window, random)


def _windows_in(
    chosen: np.ndarray, documents: Documents, size: int, random: np.random.Generator
) -> Windows:
    # Starts past either end are moved in, or openings and sign-offs would hardly ever be seen.
    slack = np.maximum(documents.lengths[chosen] - size, 0)
    starts = random.integers(-size // 2, slack + size // 2 + 1)
    return _windows(chosen, starts.clip(0, slack), size)


def _plans_with_rivals(
    documents: Documents, recipe: Recipe, n_steps: int, random: np.random.Generator
) -> list[Windows]:
    n_balanced, n_rivals = Recipe.parts(recipe.batch_size)
    chances = Recipe.author_chances(np.unique(documents.authors, return_counts=True)[1])
    # A desk is an author's documents for one source.
    pairs = np.c_[documents.sources, documents.authors]
    desks, desk_of, sizes = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
    by_desk = np.split(np.argsort(desk_of, kind="stable"), sizes.cumsum()[:-1])
    source_of, desk_chances = (
        np.unique(desks[:, 0], return_inverse=True)[1],
        Recipe.rival_chances(sizes),
    )

    def race(weights: np.ndarray) -> np.ndarray:
        """Sorting by this draws without replacement."""
        return random.exponential(1 / weights)

    plans = []
    for _ in range(n_steps):
        authors = np.argsort(race(chances)).repeat(recipe.per_author)
        order = np.lexsort(
            (race(desk_chances), race(np.bincount(source_of, desk_chances))[source_of])
        )
        rivals = [random.permutation(by_desk[desk])[:PER_RIVAL] for desk in order[:n_rivals]]
        chosen = np.resize(np.concatenate(rivals), n_rivals)
        both = (
            _windows_by(np.resize(authors, n_balanced), documents, recipe, random),
            _windows_in(chosen, documents, random.choice(RIVAL_WINDOWS), random),
        )
        plans.append(np.concatenate(both))
    return plans


def final_draw(documents: Documents, n_windows: int, seed: int) -> Drawn:
    """A short window each of some documents, in turns by author, so that any start of it will do.

    Authors of only a few documents in a source cannot show how their texts vary.
    """
    random = np.random.default_rng(seed)
    desks = np.unique(np.c_[documents.sources, documents.authors], axis=0, return_inverse=True)[1]
    sizes, is_short = np.bincount(desks), documents.lengths < FINAL_WINDOW // 2
    order = np.lexsort((random.random(len(desks)), is_short, desks))
    turns = np.arange(len(desks)) - (sizes.cumsum() - sizes)[desks[order]]
    by_turn = np.lexsort(
        (desks[order], turns // FEWEST_AT_DESK, sizes[desks[order]] < FEWEST_AT_DESK)
    )
    windows = _windows_in(order[by_turn][:n_windows], documents, FINAL_WINDOW, random)
    chosen = windows[:, 0]
    return Drawn(documents.runs(windows), documents.authors[chosen], documents.sources[chosen])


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
