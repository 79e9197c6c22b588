"""Finding given n-grams in a stream of codes, one term at a time, with no strings."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .coded_text import CodedText


class NgramTrie:
    """Each distinct beginning of an author's n-grams is a numbered node.

    `nodes` has the node of each n-gram that it was given, so equal ones have the same.
    """

    def __init__(
        self, text: CodedText, authors: np.ndarray, places: np.ndarray, orders: np.ndarray
    ) -> None:
        self._text, self._steps = text, []
        self.nodes, self.size = np.zeros(len(places), np.int64), 0
        rows, parents = np.arange(len(places)), authors
        for step in range(orders.max(initial=0)):
            coded = self._keys(parents, places.take(rows) + step).dictionary_encode()
            self._steps.append((coded.dictionary, self.size))
            parents = coded.indices.to_numpy()
            self.nodes[rows] = parents + self.size
            self.size += len(coded.dictionary)
            goes_on = np.flatnonzero(orders.take(rows) > step + 1)
            rows, parents = rows.take(goes_on), parents.take(goes_on)

    def found(
        self, authors: np.ndarray, places: np.ndarray, room: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each order, the indexes of the places at which a node starts, and those nodes.

        A place has `room` for so many terms before its sentence ends.
        """
        rows, parents = np.arange(len(places)), authors
        for step, (keys, first_node) in enumerate(self._steps):
            asked = self._keys(parents, places.take(rows) + step)
            parents = pc.index_in(asked, keys).fill_null(-1).to_numpy()
            hits = np.flatnonzero(parents >= 0)
            rows, parents = rows.take(hits), parents.take(hits)
            yield rows, parents + first_node
            goes_on = np.flatnonzero(room.take(rows) > step + 1)
            rows, parents = rows.take(goes_on), parents.take(goes_on)

    def _keys(self, parents: np.ndarray, places: np.ndarray) -> pa.Array:
        keys = parents.astype(np.int64) * len(self._text.vocabulary)
        keys += self._text.codes.take(places)
        return pa.array(keys)
