"""What `audit` prints. As CSV or JSON, each subject gives its main table alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ..wording import counted, some
from .output import Styled, print_rows, safe, say, say_indented, warn

if TYPE_CHECKING:
    import polars as pl

    from ..reports.audit.document import DocumentAudit
    from ..reports.audit.ngram import NgramAudit
    from ..reports.audit.overview import AuthorAudit, Overview, RunDiff


def _begin(warnings: list[str], main: pl.DataFrame, format: str) -> bool:
    """Warn; and say whether a person is reading, or else print the main table."""
    warn(warnings)
    if format != "table":
        print_rows(main, format)
    return format == "table"


def _section(title: str, rows: pl.DataFrame, top: int | None = None) -> None:
    if rows.height:
        shown = rows if top is None else rows.head(top)
        part = f" ({shown.height:,} of {rows.height:,})" if shown.height < rows.height else ""
        say(f"\n{title}{part}", "bold")
        print_rows(shown)


def print_overview(found: Overview, top: int, format: str) -> None:
    if not _begin(found.warnings, found.authors, format):
        return
    settings = f"ratio {round(found.ratio, 4)}, scope {found.scope}"
    say(f"Run {found.run} of the corpus {found.corpus}: {settings}", "bold")
    say(
        f"Removed {found.n_removed:,} of {counted(found.n_sentences, 'sentence')} "
        f"({found.n_removed / found.n_sentences:.1%}) and {found.n_removed_tokens:,} of "
        f"{counted(found.n_tokens, 'token')} ({found.n_removed_tokens / found.n_tokens:.1%}).\n"
        f"{counted(found.authors.height, 'author')}, "
        f"{counted(found.n_black_ngrams, 'black n-gram')}; "
        f"{found.n_emptied:,} of {counted(found.n_documents, 'document')} emptied."
    )
    if found.n_masked:
        say(
            f"Masked {counted(found.n_masked_tokens, 'token')} "
            f"({found.n_masked_tokens / found.n_tokens:.1%}) "
            f"within {counted(found.n_masked, 'other sentence')}."
        )
    authors = found.authors.select(
        "author", "n_sentences", "n_removed", "removed_ratio", "token_ratio"
    )
    n_least = min(top, authors.height // 2)
    _section("Authors hit hardest", authors.head(min(top, authors.height - n_least)))
    _section("Authors hit least", authors.tail(n_least).reverse())
    if found.n_masked:
        _section("N-grams that remove or mask most", found.ngrams)
    else:
        _section("N-grams that remove most", found.ngrams.drop("n_masked"))
    _section("Longest emptied documents", found.emptied)
    if total := found.overrides.height:
        say(f"\nOverrides ({min(top, total):,} of {total:,})", "bold")
    for row in found.overrides.head(top).iter_rows(named=True):
        say_indented(f"{row['override']}. ", (_one_line(_override_summary(row)), ""))


def _override_summary(row: dict[str, Any]) -> str:
    parts = [
        row["action"],
        f"“{row['ngram']}”" if row["ngram"] else f"sentence {row['position']} of {row['doc_id']}",
        "with overlap" if row["match"] == "overlap" else None,
        row["author"] and f"for {row['author']}",
        row["note"] and f"({row['note']})",
    ]
    effect = f"decides {counted(row['n_sentences'], 'sentence')}, changing {row['n_changed']:,}"
    return f"{' '.join(filter(None, parts))}: {effect}"


def print_author(found: AuthorAudit, format: str) -> None:
    if not _begin(found.warnings, found.ngrams, format):
        return
    say(f"{found.author} in the run {found.run}", "bold")
    say(
        f"Removed {found.n_removed:,} of {counted(found.n_sentences, 'sentence')} "
        f"({found.removed_ratio:.1%}; {found.token_ratio:.1%} of the tokens) from "
        f"{counted(found.n_documents, 'document')}.\n"
        + f"Masked spans in {counted(found.n_masked, 'other sentence')}.\n" * bool(found.n_masked)
        + counted(found.n_black_ngrams, "black n-gram")
        + f", from {counted(found.n_buckets, 'bucket')}" * bool(found.n_buckets)
        + "."
    )
    if found.ngrams.height:
        say("\nThe most revealing n-grams", "bold")
    for row in found.ngrams.iter_rows(named=True):
        origin = "by override" if row["level"] is None else f"level {row['level']:.3g}"
        n_cut = row["n_removed"] + row["n_masked"]
        counts = f"in {counted(row['n_sentences'], 'sentence')}, the reason for {n_cut:,}"
        say_indented("", (_one_line(row["ngram"]), "bold"), (f"  {origin}, {counts}", ""))
        if row["example"] is not None:
            say_indented("    ", *_quoted(row, row["example"]))
    _section("Documents that lost most", found.documents)


def print_document(found: DocumentAudit, format: str) -> None:
    if not _begin(found.warnings, found.sentences, format):
        return
    sentences = found.sentences.to_dicts()
    say(f"{sentences[0]['doc_id']} by {found.author}, in the run {found.run}", "bold")
    n_masked = sum(row["kept_text"] is not None for row in sentences)
    masked = f", {n_masked:,} masked (~)" * bool(n_masked)
    share = f"{sum(row['removed'] for row in sentences):,} of {counted(len(sentences), 'sentence')}"
    say(f"{share} removed (-){masked}.\n")
    width = len(str(len(sentences) - 1))
    for row in sentences:
        sign, colour = ("-", "red") if row["removed"] else ("+", "green")
        if row["kept_text"] is not None:
            sign, colour = "~", "yellow"
        say_indented(
            f"{row['position']:>{width}} {sign} ", *_underlined(row["text"], row["spans"], colour)
        )
        if row["reason"]:
            say_indented(" " * (width + 3) + "^ ", (_one_line(_reason(row)), "dim"))
        if row["kept_text"] is not None:
            say_indented(" " * (width + 3) + "= ", (_one_line(row["kept_text"]), "green"))


def _reason(row: dict[str, Any]) -> str:
    verdict = "removed" if row["removed"] else "kept" if row["kept_text"] is None else "masked"
    if row["reason"] in ("furniture", "near-copy"):
        return f"removed as {row['reason']}"
    if row["override"] is None:
        reason = f"{verdict} for “{row['ngram']}” (level {row['level']:.3g})"
    else:
        target = "" if row["ngram"] is None else f" on “{row['ngram']}”"
        note = "" if row["note"] is None else f" ({row['note']})"
        reason = f"{verdict} by override {row['override']}{target}{note}"
    others = [f"“{ngram}”" for ngram in row["black_ngrams"] if ngram != row["ngram"]]
    return f"{reason}; also holds {', '.join(others)}" if others else reason


def print_ngram(found: NgramAudit, top: int, format: str) -> None:
    if not _begin(found.warnings, found.authors, format):
        return
    authors = found.authors
    verb, noun = ("masked or removed", "cut") if found.masks else ("removed", "removal")
    say(f"“{found.ngram}” in the run {found.run}", "bold")
    if authors.is_empty():
        return say("It is not black: it never occurs within a sentence of the corpus.")
    removals = counted(int((authors["n_removed"] + authors["n_masked"]).sum()), noun)
    black = authors.filter("black")["author"].to_list()
    say(
        f"Used {counted(int(authors['n_uses'].sum()), 'time')} in "
        f"{counted(int(authors['n_sentences'].sum()), 'sentence')} by "
        f"{counted(authors.height, 'author')}."
    )
    verdict = f"Black for {some(black, top)}; the reason for {removals}."
    say(verdict if black else "It is not black for anyone.")
    say(f"\nWho uses it{f' ({top:,} of {authors.height:,})' * (authors.height > top)}", "bold")
    for row in authors.head(top).iter_rows(named=True):
        verdict = f"{'black' if row['black'] else 'not black'}: {row['why']}"
        if row["black_above"] is not None and not row["why"].startswith("override"):
            enough = (int(row["black_above"] * 1000) + 1) / 1000
            preset = "--preset clean " * (found.selector == "evidence")  # a ratio alone drops it
            verdict += f" (black at {preset}--ratio {enough:g} or more)"
        uses = f" ({counted(row['n_uses'], 'use')}) "
        say_indented(
            "", (_one_line(row["author"]), "bold"), (uses + _one_line(verdict), ""), hanging=4
        )
    _section("Weight against threshold in each bucket", found.buckets, top)
    if found.sentences.height:
        say(f"\n{verb.capitalize()} sentences that hold it", "bold")
    for row in found.sentences.iter_rows(named=True):
        say_indented("- ", *_quoted(row, row["text"]))
        if row["reason"] != found.ngram:
            cause = "by an override" if row["reason"] is None else f"for “{row['reason']}”"
            say_indented("  ^ ", (_one_line(f"{verb} {cause}"), "dim"))


def print_diff(found: RunDiff, top: int, format: str) -> None:
    if not _begin(found.warnings, found.sentences, format):
        return
    removed, restored = (found.sentences.filter(change=kind) for kind in ("removed", "restored"))
    added, dropped = (
        found.ngrams.filter(change=kind).drop("change") for kind in ("added", "dropped")
    )
    say(f"From the run {found.before} to {found.after}", "bold")
    say(
        f"{counted(removed.height, 'sentence')} newly removed, {restored.height:,} restored; "
        f"{counted(added.height, 'black n-gram')} added, {dropped.height:,} dropped."
    )
    _section("Settings and totals that differ", found.settings)
    _section("Authors who changed most", found.authors, top)
    _section("Newly black", added, top)
    _section("No longer black", dropped, top)
    for title, sign, rows in (("Newly removed", "- ", removed), ("Restored", "+ ", restored)):
        if rows.height:
            say(f"\n{title} ({min(top, rows.height):,} of {rows.height:,})", "bold")
        for row in rows.gather_every(max(1, rows.height // top)).head(top).iter_rows(named=True):
            say_indented(sign, *_quoted(row, row["text"]))


def _one_line(text: str) -> str:
    return safe(text).replace("\n", " ").replace("\t", " ")


def _quoted(row: dict[str, Any], sentence: str) -> list[Styled]:
    place = f"  [{row['doc_id']}, sentence {row['position']}]"
    return [(_one_line(sentence), ""), (_one_line(place), "dim")]


def _underlined(text: str, spans: list[list[int]], colour: str) -> Iterator[Styled]:
    """Piece by piece, since escaping a piece changes its length."""
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span)})):
        is_black = any(first <= start < last for first, last in spans)
        yield _one_line(text[start:end]), f"{colour} bold underline" if is_black else colour
