"""Answers in words, for the terminal and the page alike."""

import polars as pl

from ..answers.attribute.attribution import Attribution
from ..answers.attribute.changes import ChangeTest
from ..answers.verify.verification import NO_ANSWER, Verification
from ..wording import counted

NAMED = pl.col("author").fill_null("none of them")


def tally_of(answers: pl.DataFrame) -> pl.DataFrame:
    """How many answers name each author, the most first."""
    counts = answers.group_by(NAMED).len()
    return counts.sort("len", "author", descending=[True, False])


def of_attribution(found: Attribution) -> list[str]:
    """What makes the answers void comes before them."""
    void = [str(one) for one in found.notices if one.code == "other-language"]
    answers = found.answers.with_columns(NAMED)
    if (test := found.change_test) is not None:
        hands = map(_hands, answers.partition_by("doc_id", maintain_order=True))
        return [*void, *hands, _false_changes(test)]
    if answers.height > 1:
        return void + _of_many(found, answers)
    one = found.answers.row(0, named=True)
    chance = f"a probability of {one['probability']:.2f} ({one['low']:.2f} to {one['high']:.2f})"
    if one["author"] is None:
        return void or [
            f"{one['doc_id']} is likeliest to be by none of the {len(found.authors)} candidates, "
            f"or not in their usual way, with {chance}."
        ]
    return void or [
        f"Among {len(found.authors)} candidates, the likeliest author of {one['doc_id']} is "
        f"{one['author']}, with {chance}."
    ]


def _false_changes(test: ChangeTest) -> str:
    if not test.n_texts:
        return "The known texts are too short to count false changes on, so the usual test stands."
    return (
        f"The same test finds a false change in {test.n_false:,} of "
        f"{counted(test.n_texts, 'known text')} by one hand."
    )


def _of_many(found: Attribution, answers: pl.DataFrame) -> list[str]:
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
    terms = ", ".join(f"“{term}”" for term in summed["term"].head(5))
    if terms and (tally["len"] == tally["len"][0]).sum() == 1:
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
    if one["support"] == NO_ANSWER:
        return ["There is no answer, since the value is within --abstain of even odds."]
    ratio = one["likelihood_ratio"]
    side = (
        "one author wrote them as if two did"
        if ratio >= 1
        else "two authors wrote them as if one did"
    )
    times = max(ratio, 1 / ratio)
    lines = [
        f"The evidence gives {one['support']}. Texts this alike are {times:.{int(times < 10)}f} "
        f"times as likely if {side} (a likelihood ratio of {ratio:.3g}, with a 90% interval of "
        f"{one['low']:.3g} to {one['high']:.3g})."
    ]
    if times > 0.999 * found.calibration.largest_ratio:
        lines.append("That is the most that so few calibration texts can bear.")
    if one["low"] < 1 < one["high"]:
        lines.append("The interval includes 1, so other calibration texts might reverse it.")
    return lines


def quotable(evidence: pl.DataFrame) -> pl.DataFrame:
    """A pair with no answer shows no figure."""
    return evidence.with_columns(pl.when(pl.col("support") != NO_ANSWER).then(pl.col(pl.Float64)))
