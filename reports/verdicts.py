"""Answers in words, for the terminal and the page alike."""

import polars as pl

from ..answers.attribute.attribution import Attribution
from ..answers.verify.verification import Verification
from ..wording import counted

NAMED = pl.col("author").fill_null("none of them")


def tally_of(answers: pl.DataFrame) -> pl.DataFrame:
    """How many answers name each author, the most first."""
    counts = answers.group_by(NAMED).len()
    return counts.sort("len", "author", descending=[True, False])


def of_attribution(found: Attribution) -> list[str]:
    answers = found.answers.with_columns(NAMED)
    if "start_char" in answers:
        return list(map(_hands, answers.partition_by("doc_id", maintain_order=True)))
    if answers.height == 1:
        one = answers.row(0, named=True)
        return [
            f"Among {len(found.authors)} candidates, the likeliest author of {one['doc_id']} is "
            f"{one['author']}, with a probability of {one['probability']:.2f} "
            f"({one['low']:.2f} to {one['high']:.2f})."
        ]
    tally = tally_of(answers)
    shares = [f"{author} for {n:,}" for author, n in tally.head(5).iter_rows()]
    shares += [f"others for {tally['len'][5:].sum():,}"] * (tally.height > 5)
    lines = [f"Of {answers.height:,} texts, the likeliest author is {', '.join(shares)}."]
    if tally.height == 1:
        lines = [f"The likeliest author of all {answers.height:,} texts is {tally['author'][0]}."]
    if n_unsure := (answers["low"] < 0.5).sum():
        lines[0] += f" For {n_unsure:,} of them, the interval reaches below even odds."
    own = found.reasons.filter(author=tally["author"][0], side="for")
    summed = own.group_by("term").agg(pl.sum("weight")).sort("weight", "term", descending=True)
    if terms := ", ".join(f"“{term}”" for term in summed["term"].head(5)):
        lines.append(f"What speaks most for {tally['author'][0]} is the rate of {terms}.")
    return lines


def _hands(stretches: pl.DataFrame) -> str:
    first, *others = stretches.iter_rows(named=True)
    if not others:
        return f"{first['doc_id']} shows no change of hand: {first['author']} throughout."
    changes = (f"to {one['author']} near character {one['start_char']:,}" for one in others)
    return (
        f"{first['doc_id']} starts with {first['author']}, and changes {', then '.join(changes)}."
    )


def of_verification(found: Verification) -> list[str]:
    if found.evidence.height > 1:
        tally = found.evidence.group_by("support").agg(pl.len(), pl.max("likelihood_ratio"))
        rows = tally.sort("likelihood_ratio", "support", descending=True).iter_rows()
        return [f"{support.capitalize()}: {counted(n, 'pair')}." for support, n, _ in rows]
    one = found.evidence.row(0, named=True)
    if one["why_not"]:
        return [f"There is no answer, since {one['why_not']}."]
    if one["support"] == "no answer":
        return ["There is no answer, since the value is within --abstain of even odds."]
    ratio, impostors = one["likelihood_ratio"], one["impostors"]
    side = (
        "one author wrote them than if two did"
        if ratio >= 1
        else "two authors wrote them than if one did"
    )
    times = max(ratio, 1 / ratio)
    lines = [
        f"The evidence gives {one['support']}. Texts this alike are {times:.{int(times < 10)}f} "
        f"times as likely if {side} (a likelihood ratio of {ratio:.3g})."
    ]
    if times > 0.999 * found.calibration.largest_ratio:
        lines.append("That is the most that so few calibration texts can bear.")
    if impostors is not None:
        is_at_odds = (ratio >= 2 and impostors < 0.2) or (ratio <= 0.5 and impostors > 0.5)
        lines.append(
            f"Among impostors, each was the other's nearest in {impostors:.0%} of the rounds."
            + " That points the other way, so distrust the ratio." * is_at_odds
        )
    return lines
