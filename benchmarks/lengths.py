"""Verification when the lengths differ, on excerpts of novels.

python benchmarks/lengths.py novels.parquet
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from blackgram import Database
from blackgram.answers.verify.strength import cllr
from blackgram.commands.output import print_rows

N_PAIRS, N_SUSPECTS = 80, 30  # every other case is by one author
MIXED = (1000, 3000, 9000, 25_000)
# The lengths of the calibration's texts, of the known texts and of the unknown one.
PAIRS = [
    (3000, [3000], 3000),
    (25_000, [25_000], 25_000),
    (25_000, [3000], 3000),
    (3000, [25_000], 25_000),
    (3000, [25_000], 3000),
    (25_000, [MIXED], MIXED),
    (MIXED, [MIXED], MIXED),
    (None, [3000], 3000),
    (None, [MIXED], MIXED),
]
SUSPECTS = [(15_000, [3000, 3000, 3000, 18_000], 3000), (3000, [25_000, 25_000], 25_000)]


def excerpt(text, lengths, rng):
    length = rng.choice(np.atleast_1d(lengths))
    start = rng.integers(len(text) - length)
    return text[start : start + length]


def measured(database, novels, calibration, known, unknown):
    """Half of the novelists calibrate. The unknown text's novel is never among the known."""
    rng, is_asked = np.random.default_rng(0), pl.col("author").rank("dense") % 2 == 1
    shelves = novels.filter(is_asked).group_by("author", maintain_order=True).agg("text")["text"]
    same, cases = np.arange(N_PAIRS if len(known) == 1 else N_SUSPECTS) % 2 == 1, []
    for is_same in same:
        own, other = (shelves[int(n)].to_list() for n in rng.permutation(len(shelves))[:2])
        *works, last = (own[n] for n in rng.permutation(3))
        works = [*(works * 2)[: len(known)], last if is_same else other[rng.integers(3)]]
        cases.append([excerpt(*one, rng) for one in zip(works, [*known, unknown], strict=True)])
    others = calibration and pl.DataFrame(
        {"author": author, "text": excerpt(text, calibration, rng)}
        for author, text in novels.filter(~is_asked).select("author", "text").iter_rows()
    )
    if len(known) == 1:
        found = database.verify(pairs=cases, calibrate_on=others).evidence
    else:
        frames = (pl.DataFrame({"text": texts}) for texts in cases)
        found = pl.concat(
            database.verify(known=one[:-1], unknown=one[-1], calibrate_on=others).evidence
            for one in frames
        )
    ratios = found["likelihood_ratio"].to_numpy()
    return {
        "lengths": f"{calibration} {known} {unknown}".replace(str(MIXED), "mixed"),
        "false_for": (ratios[~same] >= 10).sum(),
        "false_against": (ratios[same] <= 0.1).sum(),
        "auc": roc_auc_score(same, ratios),
        "cllr": cllr(np.log(ratios), same),
        "impostors_same": found["impostors"].filter(same).mean(),
        "impostors_other": found["impostors"].filter(~same).mean(),
    }


if __name__ == "__main__":
    novels = pl.read_parquet(sys.argv[1])
    with tempfile.TemporaryDirectory() as empty:
        database = Database(Path(empty) / "none.duckdb")  # so that no stored corpus calibrates
        print_rows(pl.DataFrame(measured(database, novels, *one) for one in PAIRS + SUSPECTS))
