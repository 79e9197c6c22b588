"""The evidence in pairs of texts. Both are cut to one length, and weighed on its scale."""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl

from ...progress import Progress
from .. import abstention
from .crowd import Crowd, Peers
from .lengths import MOST_PASSAGES, cut, rung_of
from .scales import Scale

PASSAGES_AT_ONCE = 600
ODDEST = 2  # beyond which a likeness gets no answer. Set by judgement.
LOGS = ("log_ratio", "low", "high")
WEIGHED = dict.fromkeys((*LOGS, "trust", "oddness"), pl.Float64)


class Weigher:
    def __init__(
        self, crowd: Crowd, scale_of: Callable[[Peers], Scale], progress: Progress
    ) -> None:
        self.crowd, self._progress = crowd, progress
        self.scale = cache(lambda rung: scale_of(crowd.peers(rung)))

    def weighed(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """For each `case` of some pairs of a `known` and an `unknown` text: WEIGHED, rung, why_not.

        Passages and texts are not independent witnesses, so their evidence is averaged.
        """
        known, unknown, crowd = pairs["known"], pairs["unknown"], self.crowd
        shorter = np.minimum(known.str.len_chars(), unknown.str.len_chars())
        pairs = pairs.with_row_index("pair").with_columns(
            why_not=crowd.words.faults_of(known).fill_null(crowd.words.faults_of(unknown)),
            rung=rung_of(shorter).clip(max=crowd.top),
        )
        why_not, parts = pl.col("why_not"), [pl.DataFrame(schema={"pair": pl.UInt32} | WEIGHED)]
        for (rung,), rows in (
            pairs.filter(why_not.is_null()).sort("rung").group_by("rung", maintain_order=True)
        ):
            sides = [
                cut(rows.select("pair", text=side, source=pl.col(side).hash()), rung, MOST_PASSAGES)
                for side in ("known", "unknown")
            ]
            passages = pl.concat(one.with_columns(side=n) for n, one in enumerate(sides))
            batch = (pl.int_range(pl.len()) // PASSAGES_AT_ONCE).min().over("pair")
            for some in passages.sort("pair").with_columns(batch=batch).partition_by("batch"):
                self._progress("Verifying", sum(one.height for one in parts), pairs.height)
                parts.append(self._on_rung(rung, some))
        rows = pairs.join(pl.concat(parts), "pair", "left", maintain_order="left")
        is_unlike = (pl.col("oddness") > ODDEST) & (pl.col("log_ratio") > 0)
        return (
            rows.group_by("case", maintain_order=True)
            .agg(
                pl.col("rung").filter(why_not.is_null()).max(),
                pl.mean(*WEIGHED),
                pl.when(why_not.is_not_null().all()).then(why_not.first()).alias("why_not"),
            )
            .with_columns(why_not.fill_null(pl.when(is_unlike).then(pl.lit(abstention.UNLIKE))))
        )

    def _on_rung(self, rung: int, passages: pl.DataFrame) -> pl.DataFrame:
        peers, scale = self.crowd.peers(rung), self.scale(rung)
        distinct = passages.select("source", "text").unique(maintain_order=True)
        found = peers.compared(distinct)
        placed = passages.join(distinct.with_row_index("at", peers.rows.height), distinct.columns)
        left, right = (placed.filter(side=n).select("pair", "at") for n in (0, 1))
        crossed = left.join(right, "pair")
        first, second = crossed["at"].to_numpy(), crossed["at_right"].to_numpy()
        measures = crossed.select(
            "pair",
            likeness=found.likeness[first, second],
            overlap=found.overlap[first, second],
            oddness=(found.oddness[first] + found.oddness[second]) / 2,
        )
        means = measures.cast({"likeness": float}).group_by("pair").mean()
        oddness = means["oddness"].to_numpy()
        trust = scale.trust(means["overlap"].to_numpy(), oddness)
        logs = scale.log_ratios(means["likeness"].to_numpy(), trust)
        return means.select("pair", **logs, trust=trust, oddness=oddness).cast(pl.Schema(WEIGHED))
