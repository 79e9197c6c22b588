"""Planning buckets in which every author has about the same number of tokens."""

import math
from dataclasses import dataclass

import polars as pl

from ...errors import BlackgramError
from ...settings.etl import LevelSettings
from .tape import Tape

SMALLER_SHARES = 32  # tried, down to half the size, where sentence ends do not fall evenly
PRUNING_ROUNDS = 3
# An author is undersized below half of the median author's share. However many such authors there
# are, they also are below a tenth of the share of those who wrote most of the text.
OF_THE_MEDIAN, OF_THE_LARGE = 1 / 2, 1 / 10


@dataclass(frozen=True)
class Plan:
    shares: pl.DataFrame  # bucket, author_id, n_sentences, size, undersized, balanced
    placements: pl.DataFrame  # bucket, author_id, doc_key, first_position, last_position
    pruned: list[int]  # documents' keys


def check_room(longest_sentence: int, settings: LevelSettings) -> None:
    if settings["bucket_tokens"] < 2 * longest_sentence:
        raise BlackgramError(
            f"--bucket-tokens {settings['bucket_tokens']} cannot hold two authors: the longest "
            f"sentence has {longest_sentence} tokens.\nGive at least {2 * longest_sentence}."
        )


def plan_buckets(tape: Tape, longest_sentence: int, settings: LevelSettings) -> Plan:
    check_room(longest_sentence, settings)
    seats = min(
        settings["bucket_authors"],
        tape.authors.height,
        settings["bucket_tokens"] // longest_sentence,
    )
    authors = tape.authors.select(
        "author_id",
        undersized=pl.col("total") < _least_full_share(tape, settings["bucket_tokens"] // seats),
        taken=pl.lit(0, pl.Int64),
        sentences_taken=pl.lit(0, pl.Int64),
    )
    buckets: list[pl.DataFrame] = []
    pruned: list[int] = []
    while (members := _members(authors, tape, seats, settings)) is not None:
        shares, tape, newly_pruned = _fill(members, tape, settings)
        buckets.append(shares.with_columns(bucket=len(buckets) + 1))
        pruned += newly_pruned
        cursors = shares.select(
            "author_id",
            taken=pl.col("taken") + pl.col("size"),
            sentences_taken=pl.col("sentences_taken") + pl.col("n_sentences"),
        )
        authors = authors.update(cursors, on="author_id")
    every_share = pl.concat(buckets)
    return Plan(every_share, tape.placements(every_share), pruned)


def _least_full_share(tape: Tape, most: int) -> float:
    totals = tape.authors["total"].sort()
    median = totals[totals.len() // 2]
    of_median_token = totals.filter(2 * totals.cum_sum() >= totals.sum())[0]
    return max(OF_THE_MEDIAN * min(most, median), OF_THE_LARGE * min(most, of_median_token))


def _members(
    authors: pl.DataFrame, tape: Tape, seats: int, settings: LevelSettings
) -> pl.DataFrame | None:
    """The next bucket's authors, or None once every token is placed."""
    unplaced = pl.col("total") - pl.col("taken")
    ranked = authors.hstack(tape.authors.select("total")).sort(unplaced, "author_id")
    waiting = ranked.filter(unplaced > 0)
    if waiting.is_empty():
        return None
    # The undersized are spread over buckets, so that they meet authors with full shares.
    small = waiting.filter("undersized")
    n_full_sized = ranked.height - ranked["undersized"].sum()
    small = small.head(max(seats // 2, seats - int(n_full_sized)))
    full = waiting.filter(~pl.col("undersized")).head(seats - small.height)
    room = settings["bucket_tokens"] - int(small["total"].sum())

    # Finished authors top the bucket up, those with most text first, while they can fill a share.
    finished = ranked.filter(unplaced <= 0).sort(-pl.col("total"), "author_id")
    spare = finished.filter(~pl.col("undersized")).head(seats - small.height - full.height)
    if full.height:
        count = full.height + pl.int_range(1, pl.len() + 1)
        share = (room // count / (1 + settings["variation"])).clip(None, full["total"].sort()[0])
        n_members = spare.select(count.filter(pl.col("total") >= share).max()).item()
        spare = spare.head((n_members or full.height) - full.height)
    members = pl.concat([small, full, spare])
    if members.height == 1:
        members = pl.concat(
            [members, _partners(members["total"].item(), finished, seats, settings)]
        )
    return members.drop("total")


def _partners(
    total: int, finished: pl.DataFrame, seats: int, settings: LevelSettings
) -> pl.DataFrame:
    """For an author left alone: the next largest as an equal, or else all who fit, undersized."""
    half = settings["bucket_tokens"] // 2
    if finished["total"][0] >= OF_THE_LARGE * min(total, half):
        return finished.head(1).with_columns(undersized=False)
    fitting = finished.head(seats - 1).filter(pl.col("total").cum_sum() <= half)
    return fitting.with_columns(undersized=True)


def _fill(
    members: pl.DataFrame, tape: Tape, settings: LevelSettings
) -> tuple[pl.DataFrame, Tape, list[int]]:
    """The members' shares. Documents are pruned only if that brings balance."""
    first_try = shares = _best_shares(members, tape, settings)
    shorter_tape = tape
    pruned: list[int] = []
    for _ in range(PRUNING_ROUNDS):
        if shares["balanced"].all():
            break
        worst = shares.sort(-pl.col("deviation"), "author_id").row(0, named=True)
        unread = shorter_tape.unread_documents(worst["author_id"], worst["taken"])
        if unread.height <= 2:
            break
        pruned += unread.sort("n_tokens", maintain_order=True)["doc_key"].gather([0, -1]).to_list()
        shorter_tape = tape.without(pruned)
        shares = _best_shares(members, shorter_tape, settings)
    return (shares, shorter_tape, pruned) if shares["balanced"].all() else (first_try, tape, [])


def _best_shares(members: pl.DataFrame, tape: Tape, settings: LevelSettings) -> pl.DataFrame:
    members = members.join(tape.authors, on="author_id", maintain_order="left")
    full = members.filter(~pl.col("undersized"))
    room = settings["bucket_tokens"] - int(members.filter("undersized")["total"].sum())
    most = room // full.height
    # Sizes from `least` to `least * (1 + variation)` are all within the variation of their mean.
    least = min(math.ceil(most / (1 + settings["variation"])), full["total"].sort()[0])
    shares = _shares(members, tape, [least], most, settings["variation"])
    if shares["balanced"].all():
        return shares
    steps = range(SMALLER_SHARES + 1)
    smaller = {least - least * step // (2 * SMALLER_SHARES) for step in steps}
    tries = _shares(members, tape, sorted(smaller), most, settings["variation"])
    balanced = tries.filter(pl.col("balanced").all().over("least"))
    return shares if balanced.is_empty() else balanced.filter(least=pl.max("least"))


def _shares(
    members: pl.DataFrame, tape: Tape, least_sizes: list[int], most: int, variation: float
) -> pl.DataFrame:
    """For each least size, every member's share that is nearest to the band above that size."""
    size, least, undersized = pl.col("size"), pl.col("least"), pl.col("undersized")
    band_top = (least * (1 + variation)).floor().cast(pl.Int64).clip(upper_bound=most)
    reads = members.join(pl.DataFrame({"least": least_sizes}), how="cross").with_columns(
        reach=pl.when(undersized).then("total").otherwise(band_top)
    )
    miss = pl.max_horizontal(least - size, size - pl.col("reach"), 0)
    mean = size.filter(~undersized).mean().over("least")
    return (
        tape.stops(reads)
        .filter(pl.when(undersized).then(size == pl.col("total")).otherwise(size <= most))
        .sort("least", "author_id", miss, ~pl.col("between_documents"), -size)
        .unique(["least", "author_id"], keep="first", maintain_order=True)
        .with_columns(deviation=pl.when(undersized).then(0).otherwise((size - mean).abs() / mean))
        .select(
            "least",
            "author_id",
            "undersized",
            "taken",
            "sentences_taken",
            "size",
            "n_sentences",
            "deviation",
            balanced=pl.col("deviation") <= variation,
        )
    )
