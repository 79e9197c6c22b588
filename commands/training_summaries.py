"""What `train`, `evaluate` and `experiment` print."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..settings.metrics import METRICS
from ..wording import counted
from .output import print_rows, say, warn

if TYPE_CHECKING:
    import polars as pl

    from ..training.evaluation.scoring import Evaluation
    from ..training.experiment.comparison import Experiment
    from ..training.fit.from_files import Training

ENDINGS = {
    "steps": "",
    "patience": " It stopped early, as validation accuracy no longer rose.",
    "max-minutes": " It stopped at --max-minutes.",
}


def print_training(result: Training) -> None:
    card = result.card
    best, last = card.epochs[card.best_epoch - 1], card.epochs[-1]
    arm = f"the {card.origin.arm} arm of " if card.origin.arm else ""
    warn(result.warnings)
    say(
        f"Trained {result.model} ({card.settings['encoder']}) on {arm}"
        f"{len(card.authors):,} authors: "
        f"{counted(last['steps'], 'step')} in {card.seconds:,.0f} s, at "
        f"{last['tokens_per_second']:,.0f} tokens/s.{ENDINGS[card.ended_by]}"
    )
    say(
        f"Kept epoch {best['epoch']} of {last['epoch']}: loss {best['loss']:.3f}, "
        f"validation accuracy {best['accuracy']:.3f}."
    )
    if "keep_typography" not in card.settings:
        say("An earlier release trained it, so it keeps typography. --replace trains it anew.")
    say(f"Its folder is {result.folder}.")


def print_evaluation(result: Evaluation, format: str) -> None:
    """A table for each corpus, with the models side by side."""
    warn(result.warnings)
    if format != "table":
        return print_rows(result.scores, format)
    for scores in result.scores.partition_by("corpus", maintain_order=True):
        heading = f"On {scores['corpus'][0]}"
        print_rows(scores.rename({"metric": heading}).pivot("model", index=heading, values="value"))
        say()


def print_experiment(result: Experiment, format: str) -> None:
    import polars as pl

    warn(result.warnings)
    if format != "table":
        return print_rows(result.results, format)
    arm = pl.concat_str("arm", pl.col("ratio").round_sig_figs(3), separator=" ", ignore_nulls=True)
    for number, table in enumerate(
        dict.fromkeys(one.table for one in METRICS.values() if one.table), 1
    ):
        metrics = [name for name, metric in METRICS.items() if metric.table == table]
        scored = result.results.filter(pl.any_horizontal(pl.col(metrics).is_not_null()))
        if scored.is_empty():
            continue
        directions = (
            f"{name} is better {METRICS[name].better}" for name in metrics if METRICS[name].better
        )
        say(f"Table {number}. {table}: {', '.join(directions)}", "bold")
        cells = (_decimals(pl.col(metric), "{:.3f}") for metric in metrics)
        _print_by_set(scored.select("unseen", arm, *cells))
        differences = result.differences.filter(pl.col("metric").is_in(metrics))
        if differences.height:
            has_interval = differences["high"].count() > 0
            say(
                "Paired differences, with 95% intervals over the seeds"
                if has_interval
                else "Paired differences; intervals take --seeds 2 or more"
            )
            cell = pl.concat_str(
                _decimals(pl.col("difference"), "{:+z.3f}"),
                _decimals(pl.col("high") - pl.col("difference"), " ± {:.3f}"),
                ignore_nulls=True,
            )
            rows = differences.select(
                "unseen", "metric", arms=arm + " − " + pl.col("versus"), cell=cell
            )
            wide = rows.pivot("metric", index=["unseen", "arms"], values="cell")
            _print_by_set(wide.select("unseen", "arms", *(one for one in metrics if one in wide)))
    say(f"These are the rows of {result.name} in experiment_results and experiment_differences.")
    say("\nVerdict, against the raw text", "bold")
    say("\n".join(result.verdicts))


def _decimals(numbers: pl.Expr, pattern: str) -> pl.Expr:
    import polars as pl

    return numbers.map_elements(pattern.format, return_dtype=pl.String)


def _print_by_set(rows: pl.DataFrame) -> None:
    import polars as pl

    print_rows(rows.with_columns(pl.when(pl.col("unseen").is_first_distinct()).then("unseen")))
    say()
