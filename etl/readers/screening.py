"""Authors who are nobody, and words that are someone else's."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import polars as pl

from ...wording import counted, some
from .batch import Batch
from .columns import Request
from .spellings import FOLDED

# Of the folded name, with any brackets around it.
PLACEHOLDER = (
    r"(?i)^(?:[\[(<]?(?:deleted|removed|(?:/?u/)?automoderator|\[?deleted\]?_?(?:user|account)"
    r"|(?:anon(?:ym(?:ous|e|us|o)?|imo)?|anónimo|unknown|unbekannt|inconnu|desconocido)\.?"
    r"(?:author|user|coward)?|(?:facebook|instagram)user|(?:no|unnamed)author|guest|n/a|n\.n\.?"
    r"|none|null|nan)[\])>]?|[-–—?]+)$"
)
_MAY_BE_PEOPLE = ("Nan", "Null", "null")  # names and handles, which only the flag itself takes
GONE = pl.col("text").str.contains(r"(?i)\A\s*\[ ?(?:deleted|removed)(?: by \w+)? ?\]\s*\z")
_RETWEET = r"\ART @\w+:(?s:.*)"
_MARK = r"^ {0,3}(?:>|&(?:amp;)?gt;)"
# A face such as >_< and Reddit's >!spoiler!< are the author's own.
_MARKED = rf"{_MARK}(?:(?:[^!_.:<=&\r\n]|&(?:gt|amp|quot);|\.\.).*)?$"
_QUOTED = rf"(?mR){_MARKED}[\r\n]*|{_RETWEET}"
# Up to a line that starts with >>> and is in no block of code, and then the rest.
_QUOTED_TO_THE_END = r"(?sm)\A((?:`{0,2}[^`]|```.*?```)*?)^>>> .*"
# What follows a > that quotes nobody. Such a line goes only in a block with one that quotes.
_NO_QUOTE = "|".join(
    [
        r"^[^\pL]*$",  # no word: a rule, an arrow or a face
        r"^(?:=| ?[-$€£~]?(?:\d{1,3}(?:[.,]\d+)*|\d{5,})(?:[^\d.,)]|$))",  # greater than: > 5 mg
        r"^From ",  # as a mailbox escapes that word
        r"^>> |^[Dd:;(Ppo3]\)?(?:\s|$)|^\w+\|",  # Python's prompt, a face, a sequence's header
        r"^ ?[\w.$]+(?: ?(?:<-|=) ?\S|\()|^ ?(?:SELECT|INSERT|CREATE|UPDATE) .*;$",  # code
        r"^ (?:cd|curl|dir|docker|git|ls|make|node|npm|pip|python3?|sudo)\b[^.!?]*(?:\.\S*\w)?$",
        r"^ ?(?:be (?:me|\d)|mfw|tfw|implying)\b",  # a story in an image board's manner
    ]
)


def without_placeholders(batches: Iterable[Batch], request: Request) -> Iterator[Batch]:
    """Their rows have no author. Where none is needed, a placeholder is as good a label as any."""
    drops = request.settings["drop_placeholders"]
    if not (request.need_author if drops is None else drops):
        yield from batches
        return
    found, n_gone, author = Counter[str](), 0, pl.col("author")
    is_nobody = FOLDED.str.contains(PLACEHOLDER) & (~author.is_in(_MAY_BE_PEOPLE) | bool(drops))
    for batch in batches:
        if batch.is_stored and not drops:
            yield batch
            continue
        names = batch.documents.group_by("author").len().filter(is_nobody)
        found.update(dict(names.rows()))
        n_gone += batch.documents.select(GONE.sum()).item()
        somebody = pl.when(~author.is_in(names["author"].implode())).then(author)
        kept = batch.documents.with_columns(somebody, pl.when(~GONE).then("text"))
        yield replace(batch, documents=kept)
    why = "Texts that only say [deleted] or [removed], and count as none"
    request.notices.tally("deleted-texts", why, n_gone, "To keep them, add --no-drop-placeholders.")
    if found:
        ranked = sorted(found, key=lambda name: (-found[name], name))
        shown = [f"{name} ({counted(found[name], 'row')})" for name in ranked]
        request.notices.add(
            "placeholders",
            f"These look like placeholders, not people, and count as no author: {some(shown, 5)}.",
            "To keep them, add --no-drop-placeholders.",
            count=found.total(),
        )


def without_quotes(batches: Iterable[Batch], request: Request) -> Iterator[Batch]:
    """Quoted lines and retweets go. The flag itself also takes the lines that quote nobody."""
    n_quoting, drops = 0, request.settings["drop_quotes"]
    for batch in batches:
        written = batch.documents["text"]
        places = written.str.contains(_QUOTED).arg_true()
        if places.is_empty() or (batch.is_stored and not drops):
            yield batch
            continue
        marked = written.gather(places)
        own = marked.str.replace(_QUOTED_TO_THE_END, "$1") if batch.is_discords else marked
        own = own.str.replace_all(_QUOTED, "") if drops else _unquoted(own)
        if drops is None and request.is_evidence:  # it may have come as one quotation
            own = own.zip_with(own.str.contains(r"\S"), marked)
        places, own = (one.filter(own != marked) for one in (places, own.str.strip_chars()))
        texts = written.clone().scatter(places, own)
        n_quoting += len(places)
        texts, other = (written, texts) if drops is False else (texts, written)
        others = written.clear(len(written)).scatter(places, other.gather(places))
        yield replace(batch, documents=batch.documents.with_columns(texts), other_texts=others)
    if drops is not False:
        cure = "If those words are the author's own, add --no-drop-quotes."
        why = "Texts that lost a retweet, or lines quoted with >"
        request.notices.tally("quotations", why, n_quoting, cure)


def _unquoted(texts: pl.Series) -> pl.Series:
    """Without retweets, and the blocks of marked lines that quote somebody."""
    line, said = pl.col("line"), pl.col("said")
    is_fenced = line.str.contains(r"^ {0,3}(?:```|~~~)").cum_sum().over("row") % 2 == 1
    # Such a story has a short clause on each line, and neither capitals nor stops.
    is_story = said.str.contains(r"^\p{Ll}.{0,60}[^.!?,;]$").all() & (pl.len() > 1)
    is_story |= said.str.contains(r"^ ?be (?:me|\d)\b").any()
    is_quote = (~said.str.contains(_NO_QUOTE)).any() & ~is_story
    lines = texts.str.replace(_RETWEET, "").str.extract_all(r"[^\r\n]*[\r\n]+|[^\r\n]+")
    judged = (
        lines.to_frame("line")
        .with_row_index("row")
        .with_columns(pl.concat_list(line, pl.lit("")))  # so that an emptied text keeps its row
        .explode("line")
        .with_columns(
            is_marked=line.str.contains(f"(?mR){_MARKED}") & ~is_fenced,
            said=line.str.replace(_MARK, "").str.strip_chars_end().str.replace_all("&gt;", ">"),
        )
        .with_columns(block=pl.struct("row", "is_marked").rle_id())
        .with_columns(is_gone=pl.col("is_marked") & is_quote.over("block"))
    )
    kept = line.filter(~pl.col("is_gone")).str.join()
    return judged.group_by("row", maintain_order=True).agg(kept)["line"]
