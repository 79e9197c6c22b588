"""Mail addresses, handles, links and phone numbers, which go whoever they belong to."""

import polars as pl

from ..text.normal_forms import UNSPACED, in_form
from ..text.tokenizer import SPACE
from ..text.words import WORD

_W = rf"[\w--[{UNSPACED}]]"
_PART = rf"(?:{_W}|-)+"
_OF_LINK = rf"""[^\s<>"“”«»[{UNSPACED}]，。]*[^\s\p{{P}}<>[{UNSPACED}]]/?"""
_AT = r"\s*[\[({<]\s*(?:at|@)\s*[\])}>]\s*"
_DOT = r"(?:\s*[\[({<]\s*(?:dot|\.)\s*[\])}>]\s*|\sdot\s|\.)"
_DOMAINS = (
    "com|org|net|gov|edu|mil|info|biz|blog|dev|app|xyz|io|co|tv|fm|eu|uk|de|fr|nl|ru|cn|jp|ca|au"
    "|es|ch|se|dk|fi|pl|cz|pt|br|mx|nz|ie|kr|gr|tr|ua|za"
)
_WORDLIKE_DOMAINS = "me|it|be|in|us|at|no"  # also in `so.it goes`, so they need a longer name
_SITE = rf"(?:{_PART}\.)+(?:{_DOMAINS})(?-u:\b)"
_PROVIDER = r"(?:gmail|hotmail|yahoo|outlook|aol|gmx|protonmail|icloud)(?-u:\b)"
_LOCAL = rf"{_W}(?:{_W}|[.+%'-])*"
_SPELLED = rf"(?:\sdot\s{_PART})"
_UNLIKE_A_WORD = rf"{_W}+[._]{_LOCAL}|\p{{L}}+\d{_W}*"
_GAP = r"[\s().\p{Pd}/]{0,3}"
_PATTERNS = (
    rf"(?:mailto:)?{_LOCAL}[@＠]{_PART}(?:\.{_PART})*",
    rf"{_LOCAL}(?:{_DOT}{_PART})*{_AT}{_PART}(?:{_DOT}{_PART})*",
    rf"{_LOCAL}{_SPELLED}*\s(?:at|@)\s{_PART}{_SPELLED}*\sdot\s(?:{_DOMAINS})(?-u:\b)",
    rf"{_LOCAL}\sat\s{_PROVIDER}(?:\.{_PART})+|{_LOCAL}\s(?:at|@)\s(?-i:gmail|hotmail)",
    rf"(?:{_LOCAL}\s?@\s?|(?:{_UNLIKE_A_WORD})\sat\s){_SITE}",
    rf"{_W}+_at_{_W}+(?:_dot_|\.){_W}+",
    rf"(?:[a-z]+://|www\.){_OF_LINK}",
    rf"(?:{_PART}\.)+[a-z]{{2,}}/{_OF_LINK}|{_SITE}",
    rf"(?-i:[a-z\d-]{{7,}}\.(?:{_WORDLIKE_DOMAINS}))(?-u:\b)",
    rf"[@＠]{_W}{{2,}}(?:[.-]{_W}+)*|(?-u:\b)u/{_PART}",
    r"(?:1-)?8\d\d-(?-i:[\dA-Z]{2,}(?:-[\dA-Z]+)*)",
    rf"\+?\(?\d(?:{_GAP}\d){{6,}}",
)
_ADDRESS = f"(?i){'|'.join(_PATTERNS)}"
_MAY_HOLD = r"(?i)[@＠]|\w\.\w\w|://|u/|[\[({<_]\s*at|\sdot\s|mail|\d\d\D{0,3}\d\d|8\d\d-"
_PROSE = r"(?i)\sat\s(?:the|an?|this|that|some|another|my|our|his|her|their)\sdot\s"
_YEAR = r"(?:19|20)\d\d"
_DATES = rf"^\(?(?:{_YEAR}(?:\D+{_YEAR})+|{_YEAR}\D\d\d?\D\d\d?|\d\d?\D\d\d?\D{_YEAR})$"
_EDGE = "\x1f"  # white space, so it is never part of a token


def addresses_in(texts: pl.Series) -> pl.DataFrame:
    """The `row`, `start` and `end` of each, in characters without the white space."""
    text, part = pl.col("text"), pl.col("part")
    marked = in_form(text, "NFC").str.replace_all(_EDGE, " ")
    marked = marked.str.replace_all(_ADDRESS, f"{_EDGE}$0{_EDGE}")
    length = part.str.replace_all(f"[{SPACE}]", "").str.len_chars().cast(pl.Int64)
    return (
        texts.to_frame("text")
        .with_row_index("row")
        .filter(text.str.contains(_MAY_HOLD))
        .select("row", part=marked.str.split(_EDGE))
        .filter(part.list.len() > 1)
        .explode("part")
        .with_columns(length=length)
        .with_columns(end=pl.col("length").cum_sum().over("row"))
        .filter(pl.int_range(pl.len()).over("row") % 2 == 1, ~part.str.contains(_DATES))
        .filter(part.str.contains(WORD), ~part.str.contains(_PROSE))
        .select("row", start=pl.col("end") - pl.col("length"), end="end")
    )


def addresses_across(texts: pl.Series, goes_on: pl.Series) -> pl.DataFrame:
    """As `addresses_in`, where a text that `goes_on` runs into the next. Each gets its part."""
    if not goes_on.any():
        return addresses_in(texts)
    is_first = ~goes_on.shift(fill_value=False)
    wholes = texts.to_frame("text").group_by(whole=is_first.cum_sum(), maintain_order=True)
    found = addresses_in(wholes.agg(pl.col("text").str.join())["text"])
    bare = pl.select(in_form(pl.lit(texts), "NFC").str.replace_all(f"[{SPACE}]", "")).to_series()
    lengths = bare.str.len_chars().cast(pl.Int64)
    # From here on, places are counted through all the texts.
    ends = lengths.cum_sum()
    starts = ends - lengths
    found = found.select(pl.col("start", "end") + starts.filter(is_first).gather(found["row"]))
    rows = ends.search_sorted(found["start"], "right"), starts.search_sorted(found["end"], "left")
    parts = found.with_columns(row=pl.int_ranges(*rows, dtype=pl.UInt32)).explode("row")
    row, start, end = parts["row"], pl.col("start"), pl.col("end")
    before_stop = pl.lit(lengths[row] - goes_on[row]).clip(0)
    return parts.select(
        "row", start=(start - starts[row]).clip(0), end=(end - starts[row]).clip(0, before_stop)
    ).filter(pl.lit(bare[row]).str.slice(start, (end - start).clip(0)).str.contains(WORD))
