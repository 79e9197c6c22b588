"""Tweets, whose `text` may be cut off, and the archive that Twitter gives its users."""

import re
from dataclasses import replace

import polars as pl

from ..batch import Batch, check_lengths
from ..columns import Request, key_of
from ..streams import InputFile

# Where the whole text may be, as paths. Later ones win.
WHOLE_TEXTS = (
    "full_text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "note_tweet.note_tweet_results.result.text",
)
ASSIGNMENT = re.compile(r"\A\s*window\.YTD\.[\w.]+\s*=")  # which makes a script of the JSON
_ARCHIVE = re.compile(r"\btweets?(-part\d+)?\.js\b")
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_CUT = r"\s*(?:…|\.\.\.)\s*(?:https?://\S+\s*)*$"


def archive_owner(file: InputFile) -> dict[str, str]:
    """An archive's tweets name no author, and the account's file beside them does."""
    account = file.path.parent / "account.js"
    if ".js" not in file.path.suffixes or not account.is_file():
        return {}
    found = re.search(r'"username"\s*:\s*"(\w+)"', replace(file, path=account).text(100_000))
    return {"author": found[1]} if found else {}


def with_whole_texts(batch: Batch, request: Request) -> Batch:
    is_free = batch.columns.in_table and "text" not in request.named
    texts = _completed(batch, request) if is_free else batch.documents["text"]
    if _ARCHIVE.search(batch.source):
        texts = texts.str.replace_many(_ESCAPES)
    return replace(batch, documents=batch.documents.with_columns(text=texts))


def _completed(batch: Batch, request: Request) -> pl.Series:
    given = texts = batch.documents["text"]
    own, whole = pl.col("own").fill_null(""), pl.col("whole")
    start = own.str.replace(_CUT, "")
    for path in WHOLE_TEXTS:
        if (found := _strings_at(batch.other_columns, path)) is None:
            continue
        is_longer = (whole.str.len_chars() > start.str.len_chars()) & (whole != own)
        # A paper's full_text does not continue the abstract that is its text.
        continues = _letters(whole).str.contains(_letters(start).str.head(30), literal=True)
        is_taken = (whole != "") & (whole != own) if "." in path else is_longer & continues
        rows = pl.DataFrame({"own": texts, "whole": found}).select(
            text=pl.when(is_taken).then(whole).otherwise("own"),
            is_taken=is_taken,
            is_other=is_longer & ~is_taken,
        )
        texts, name = rows["text"], batch.columns.text
        why = f"Texts read from {path}, as {name} is cut off"
        request.notices.tally("completed-texts", why, int(rows["is_taken"].sum()))
        if rows["is_other"].any():
            request.notices.add(
                "longer-texts",
                f"{batch.source} has other and longer texts in {path} than in {name}, which is "
                f"read.",
                f"Choose with --text-column {path} or --text-column {name}.",
            )
    check_lengths(batch.source, texts)
    flags = batch.other_columns.get_column("truncated", default=None)
    if flags is not None and not flags.dtype.is_nested():
        is_cut = flags.cast(pl.String).str.to_lowercase() == "true"
        n_cut = int((is_cut & (texts == given)).sum())
        why = "Texts marked as truncated, whose whole text is not in the source"
        request.notices.tally("truncated-texts", why, n_cut)
    return texts


def _letters(texts: pl.Expr) -> pl.Expr:
    return texts.str.head(400).str.replace_all(r"&\w+;|\W", "")


def _strings_at(rows: pl.DataFrame, path: str) -> pl.Series | None:
    """From a flattened column, a struct, or the JSON text that an irregular object becomes."""
    columns = {key_of(column.name): column for column in rows}
    outer, *fields = path.split(".")
    if key_of(path) in columns:
        outer, fields = path, []
    column = columns.get(key_of(outer))
    while fields and column is not None and column.dtype == pl.Struct:
        field = fields.pop(0)
        column = column.struct.field(field) if field in column.struct.fields else None
    if column is None or column.dtype != pl.String:
        return None
    return column.str.json_path_match(f"$.{'.'.join(fields)}") if fields else column
