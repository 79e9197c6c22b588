"""What an experiment found, in words."""

from typing import Any

from ... import sql
from ...settings.arms import ARMS, EXPERIMENT_ARMS
from ...settings.metrics import METRICS
from ...sql import Connection


def verdicts_of(connection: Connection, experiment: str) -> list[str]:
    """A sentence for each unseen set and arm."""
    found = sql.frame(connection, "training/experiment/verdicts", experiment=experiment)
    if found.is_empty():
        return ["There is no verdict, since that takes the raw arm and another."]
    return [
        _sentence(row)
        for rows in found.partition_by("unseen", maintain_order=True)
        for row in sorted(rows.to_dicts(), key=lambda row: EXPERIMENT_ARMS.index(row["arm"]))
    ]


def _sentence(row: dict[str, Any]) -> str:
    action = ARMS[row["arm"]].action or f"the {row['arm']} arm"
    if row["ratio"] is not None:
        action += f" at a ratio of {row['ratio']:.3g}"
    verdict = row["verdict"] if row["verdict"] in ("helped", "hurt") else f"is {row['verdict']}"
    points = 100 * row["difference"]
    change = f"{'rose' if points > 0 else 'fell'} by {abs(points):.1f} points"
    if abs(points) < 0.05:
        change = "did not move"
    doubt = "one seed gives no interval"
    if row["high"] is not None:
        margin = 100 * row["high"] - points
        doubt = f"give or take {margin:.1f}" if margin >= 0.05 else "give or take under 0.1"
        if margin < 1e-7:
            doubt = "the seeds agree exactly, which gives no interval"
    metric = METRICS[row["metric"]].title
    return f"On {row['unseen']}, {action} {verdict}: {metric} {change} ({doubt})."
