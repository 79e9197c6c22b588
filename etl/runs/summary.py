"""What a filter run did, and what its user should be warned of."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ... import sql
from ...notices import Notice, Noticed
from ...settings.etl import Scope
from ...sql import Connection
from ...wording import some
from ..clean.findings import FLATTERED
from ..clean.sample import TOO_SMALL
from ..clean.telling_columns import telling_columns
from ..ingest.scripts import language_advice
from ..store.runs import find_run

TOLERANCE = 0.01  # between the ratio asked for and the one achieved


@dataclass(frozen=True)
class FilterResult(Noticed):
    name: str
    corpus: str
    ratio: float
    achieved_ratio: float
    scope: Scope
    n_authors: int
    n_buckets: int
    n_documents: int
    n_sentences: int
    n_tokens: int
    n_black_ngrams: int
    n_removed: int
    n_removed_tokens: int
    n_emptied: int
    n_pruned: int
    n_overrides: int
    n_forced: int  # sentences that only an override removed
    n_spared: int  # sentences that only an override kept
    seconds: float
    n_masked: int = 0  # sentences that lost only some spans
    n_masked_tokens: int = 0
    n_furniture: int = 0  # of the removed sentences
    n_copies: int = 0  # documents removed as near-copies
    selector: str = "evidence"
    cut: str = "span"
    is_auto: bool = False
    leak_aim: float | None = None
    # Shares of a sample of the documents. Too small a corpus has only `name_left`.
    leak_before: float | None = None  # that ten phrases of each author name
    leak_after: float | None = None
    leak_chance: float | None = None
    name_left: float | None = None  # that still hold their author's name, or any address
    classifier_before: float | None = None  # that a classifier on words and word pairs names
    classifier_after: float | None = None
    is_held_out: bool = False  # the run did not learn from the documents that those were tried on
    label: str = "author"

    @property
    def rule(self) -> str:
        """In words, and as flags."""
        ratio = "auto" if self.is_auto else f"{self.ratio:g}"
        flags = f"--selector {self.selector} --cut {self.cut} --ratio {ratio}"
        name = "the paper's rule" if self.selector == "tfidf" else "the cleaner"
        return f"{name} ({flags}{f' --scope {self.scope}' * (self.scope != 'corpus')})"

    @property
    def leak(self) -> str:
        """In words, how much still leaks."""
        before, after = self.leak_before, self.leak_after
        names = f"{self.name_left:.1%} still hold their {self.label}'s name or an address."
        if after is None:
            return f"{TOO_SMALL}\nOf the documents, {names}"
        tried = "held-out documents" if self.is_held_out else "the documents"
        named = f"name {after:.0%} of {tried} now, against {self.leak_chance:.0%} by chance"
        if before is not None:
            named = f"named {before:.0%} of {tried} before, and name {after:.0%} now"
        lines = [f"Ten phrases of each {self.label} {named}."]
        if (score := self.classifier_after) is not None:
            was = (
                "" if self.classifier_before is None else f" ({self.classifier_before:.0%} before)"
            )
            lines.append(f"A classifier, which also sees topic and style, names {score:.0%}{was}.")
        return "\n".join([*lines, *[FLATTERED] * (not self.is_held_out), names])

    @property
    def choice(self) -> str | None:
        """In words, what `--ratio auto` chose and why, if it had a target."""
        if not self.is_auto:
            return None
        if self.leak_aim is None or self.leak_after is None:
            if self.selector == "tfidf":
                return "No n-gram was cut."
            return "Names and addresses were cut all the same." if self.leak_after is None else None
        aim = f"the target of {100 * self.leak_aim:g}% beyond chance"
        if self.n_overrides:
            return f"The ratio {self.ratio:.3f} was chosen for {aim}, before the overrides."
        if self.leak_after - (self.leak_chance or 0) > self.leak_aim:
            return (
                f"No cut-off reaches {aim}. The ratio {self.ratio:.3f} takes all that it safely "
                "can; `blackgram leaks` shows what is left."
            )
        return (
            f"The ratio {self.ratio:.3f} is the least that takes the plain give-aways and meets "
            f"{aim}."
        )


def summarize(
    connection: Connection, name: str, started: float, given: Sequence[Notice] = ()
) -> FilterResult:
    found = sql.row(connection, "store/runs/summary", name=name)
    found["language_advice"] = []
    if found["n_removable"] < found["ratio"] * found["n_sentences"]:
        sample = sql.frame(connection, "runs/sampled_texts", name=name)
        found["language_advice"] = language_advice(sample["text"], sample["lang"][0])
    notices = [*given, *_notices(found)]
    if found["n_overrides"]:
        notices += _override_notices(sql.rows(connection, "runs/overrides/effects", name=name))
    run = find_run(connection, name)
    if found["selector"] == "evidence":
        notices += telling_columns(connection, run.corpus_key, run.last_doc_key, run.label)
    found |= {"is_held_out": run.holds_out, "label": run.label}
    found |= {"seconds": time.perf_counter() - started, "notices": notices}
    return sql.as_record(FilterResult, found)


def _notices(run: dict[str, Any]) -> Iterator[Notice]:
    cut = (run["n_removed"] + run["n_masked"] - run["n_forced"] + run["n_spared"]) / run[
        "n_sentences"
    ]
    is_only_the_ratio = not run["is_auto"] and not run["n_furniture"] + run["n_copies"]
    if is_only_the_ratio and abs(cut - run["ratio"]) > TOLERANCE:
        when = " before the overrides" if run["n_overrides"] else ""
        why, cure = _why_off_ratio(run)
        cause = f"{cut:.1%} of the sentences were removed{when}, not {run['ratio']:.1%}: {why}"
        yield Notice("off-ratio", cause, cure)
    if (hit := run["hardest_hit"]) and not run["is_auto"]:
        named = some([f"{author} ({share:.0%})" for author, share in hit])
        yield Notice(
            "hardest-hit",
            f"Some authors lost most of their sentences: {named}.",
            (
                "One n-gram takes many of their sentences at once. A lower --ratio spares them."
                if run["scope"] == "author"
                else "One cut-off falls hardest on authors who repeat themselves, and on those "
                "with much or very little text. "
                "--scope author takes the same share from each."
            ),
            len(hit),
        )
    if undersized := run["undersized"]:
        yield Notice(
            "small-authors",
            f"Some authors have too little text for a share of a bucket: {some(undersized)}.",
            "They are filtered, but their weights run high: use --scope author, or leave them out."
            + (
                " They are so many that --max-df lets common phrases through: lower it."
                if 2 * len(undersized) >= run["n_authors"]
                else ""
            ),
            len(undersized),
        )
    if peerless := run["peerless"]:
        yield Notice(
            "large-authors",
            f"Some authors have far more text than anyone else: {some(peerless)}.",
            "With little to compare them with, even their common phrases turn black. "
            "Add text by the others, or take less of theirs.",
            count=len(peerless),
        )
    if run["n_unbalanced"]:
        yield Notice(
            "unbalanced-buckets",
            f"{run['n_unbalanced']:,} of {run['n_buckets']:,} buckets are not balanced: a share "
            "holds so few sentences that they cannot come out even.",
            "Raise --variation or --bucket-tokens.",
            count=run["n_unbalanced"],
        )


def _override_notices(effects: list[dict[str, Any]]) -> Iterator[Notice]:
    if idle := [one for one in effects if not one["n_sentences"]]:
        named = some([f"{one['override']} ({one['action']} {_target(one)})" for one in idle])
        yield Notice(
            "idle-overrides",
            f"Some overrides decide no sentence: {named}.",
            "`blackgram audit --ngram` shows who uses an n-gram, and where it is black.",
            count=len(idle),
        )
    if inside := [one for one in effects if one["longer"]]:
        named = some([f"“{one['ngram']}” in “{one['longer']}”" for one in inside])
        yield Notice(
            "covered-overrides",
            f"Some kept n-grams are still inside longer black ones: {named}.",
            "To cover those too, give the overrides a column `match`, and write overlap in it.",
            count=len(inside),
        )


def _target(override: dict[str, Any]) -> str:
    if override["ngram"] is None:
        return f"sentence {override['position']} of {override['doc_id']}"
    return f"“{override['ngram']}”"


def _why_off_ratio(run: dict[str, Any]) -> tuple[str, str]:
    removable = run["n_removable"] / run["n_sentences"]
    if run["language_advice"]:
        advice = run["language_advice"][0]
        return f"the language seems to be the cause. {advice.cause}", advice.cure
    if removable < run["ratio"] and run["selector"] == "evidence":
        return f"only {removable:.1%} hold a give-away.", "Lower --ratio, or use --ratio auto."
    if removable < run["ratio"]:
        return (
            f"only {removable:.1%} hold an n-gram that their author repeats and few others use.",
            "Add text, lower --ratio or --min-count, or raise --max-df.",
        )
    if run["scope"] == "bucket" and run["n_buckets"] > 1:
        return (
            "each bucket is cut at the ratio, and an n-gram that is black in one bucket is black "
            "in all its author's text.",
            "--scope corpus meets the ratio overall.",
        )
    return (
        "n-grams of one level remove all their sentences together, and no level comes nearer.",
        "More text gives finer steps; or try another --ratio.",
    )
