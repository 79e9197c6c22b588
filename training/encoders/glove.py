"""Word vectors in GloVe's text format: a word and its numbers on each line."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from ...errors import BlackgramError

MOST_WORDS = 400_000  # the files list frequent words first, and the model folder holds them all


def read_glove(path: str | Path) -> tuple[list[str], np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    width = 0
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            for number, line in enumerate(islice(file, MOST_WORDS), 1):
                # Not str.split: a no-break space is a word in some of the files.
                fields = re.findall(r"[^ \t\n]+", line)
                is_word2vec_header = number == 1 and len(fields) == 2 and line[0].isdigit()
                if not fields or is_word2vec_header:
                    continue
                width = width or len(fields) - 1
                # Counted from the right, as a few of GloVe's words hold spaces.
                vector = np.array(fields[-width:], np.float32)
                if len(fields) <= max(width, 1) or not np.isfinite(vector).all():
                    raise ValueError(f"line {number} is not a word and {width} numbers")
                vectors.setdefault(" ".join(fields[:-width]), vector)
        if not vectors:
            raise ValueError("it is empty")
    except ValueError as error:
        raise BlackgramError(
            f"{path} is not a GloVe text file: {error}.\n"
            "Give --vectors an unzipped UTF-8 file with a word and its numbers on each line."
        ) from error
    return list(vectors), np.stack(list(vectors.values()))
