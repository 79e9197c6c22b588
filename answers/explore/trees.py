"""Trees of texts, as frames. The leaves are nodes 0 to n - 1, and a parent follows its children."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

Group = frozenset[int]


def dendrogram(distances: np.ndarray) -> pl.DataFrame:
    """`node`, `parent`, `n_texts`, `position` of a leaf from the top, and `height`."""
    merges = _merges(distances)
    groups = _groups(merges)
    heights = np.r_[np.zeros(len(distances)), merges[:, 2]]
    return _tree(groups, hierarchy.leaves_list(merges)).with_columns(height=pl.Series(heights))


def consensus(tables: Sequence[np.ndarray], positions: np.ndarray) -> pl.DataFrame:
    """The groups that most of the tables' dendrograms have. `support` is the share that do.

    Its leaves keep to the `positions` of another tree's as far as they can.
    """
    votes = Counter(group for table in tables for group in _groups(_merges(table)))
    kept = sorted(
        (group for group, count in votes.items() if count * 2 > len(tables)),
        key=lambda group: (len(group), min(group)),
    )
    firsts = {group: positions[list(group)].min() for group in kept}
    # From the root down, each text is placed by the first text of each group that holds it.
    paths = [[firsts[one] for one in kept[::-1] if leaf in one] for leaf in range(len(positions))]
    order = sorted(range(len(paths)), key=paths.__getitem__)
    support = [None] * len(positions) + [votes[one] / len(tables) for one in kept[len(positions) :]]
    return _tree(kept, np.array(order)).with_columns(support=pl.Series(support, dtype=pl.Float64))


def _merges(distances: np.ndarray) -> np.ndarray:
    """As R's ward.D, which stylo uses: unlike SciPy's method, it does not square the distances."""
    merges = hierarchy.linkage(np.sqrt(squareform(distances)), "ward")
    merges[:, 2] **= 2
    return merges


def _groups(merges: np.ndarray) -> list[Group]:
    """The texts under each node."""
    return [frozenset(node.pre_order()) for node in hierarchy.to_tree(merges, rd=True)[1]]


def _tree(groups: list[Group], order: np.ndarray) -> pl.DataFrame:
    parents = [next((at for at, one in enumerate(groups) if group < one), None) for group in groups]
    return pl.DataFrame(
        {
            "node": range(len(groups)),
            "parent": parents,
            "n_texts": list(map(len, groups)),
            "position": np.argsort(order).tolist() + [None] * (len(groups) - len(order)),
        }
    )
