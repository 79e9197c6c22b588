"""Which punctuation ends a sentence, decided on a frame with a row for each token."""

from functools import cache

import polars as pl

from .token_stream import TokenStream

LONGEST_NOTE = 3  # tokens between square brackets


@cache
def _ahead(kind: str, by: int = 1) -> pl.Expr:
    return pl.col(kind).shift(-by, fill_value=False)


@cache
def _behind(kind: str, by: int = 1) -> pl.Expr:
    return pl.col(kind).shift(by, fill_value=False)


def mark_stops(stream: pl.DataFrame, lang: str) -> pl.DataFrame:
    """`stop`: the token is terminal punctuation, or closes it, and the sentence does not go on."""
    first = pl.col("last").shift(1, fill_value=True)
    stream = (
        stream.with_columns(
            first=first,
            glued=~first & ~_behind("spaced"),
            same_line=~first & ~_behind("line_break"),
            **_what_follows(),
        )
        .with_columns(quotes=_closes_quotation(), note_start=_starts_note())
        .with_columns(note=_is_note())
        .with_columns(closes=pl.col("quotes") | pl.col("note") | _trails_off())
    )
    # Few tokens can end a sentence. The rest is decided on those and the ones that they look to.
    candidates = stream.select(
        pl.col("terminal") | pl.col("dotted") | pl.col("closes") | _ahead("closes") | _after_stop()
    ).to_series()
    of_mark = _before_closers()
    stops = (
        stream.select(**of_mark, **_surroundings(lang))
        .filter(candidates)
        .with_columns(
            pl.when(~pl.col("closes")).then(pl.col(*of_mark)).forward_fill(),
            starts_lower=pl.when("after_stop").then("lower").forward_fill(),
        )
        .select(_is_stop())
        .to_series()
    )
    none = pl.repeat(False, stream.height, eager=True)
    return stream.with_columns(stop=none.scatter(candidates.arg_true().filter(stops), True))


def _opens_nothing() -> pl.Expr:
    return pl.col("spaced") | pl.col("last") | _ahead("terminal") | _ahead("comma")


def _closes_quotation() -> pl.Expr:
    return (
        (pl.col("glued") & pl.col("closer"))
        | (pl.col("glued") & pl.col("two_faced") & (_opens_nothing() | _ahead("invisible")))
        | (pl.col("same_line") & pl.col("guillemet") & _opens_nothing())
    )


def _starts_note() -> pl.Expr:
    """The bracket of `stone.[note 5]` and `stone.(5)`, and of `stone. [5] It`."""
    is_number = pl.col("bracket_open") & _ahead("small_number") & _ahead("bracket_close", 2)
    stands_alone = pl.col("square_open") & ~_ahead("lower", 3) & ~_ahead("comma", 3)
    is_short = pl.any_horizontal(_ahead("bracket_close", n + 2) for n in range(LONGEST_NOTE))
    is_short &= ~(_ahead("upper") & _ahead("letter"))  # [T]his is an editor's capital
    return (pl.col("glued") & (is_number | (pl.col("square_open") & is_short))) | (
        pl.col("same_line") & is_number & stands_alone
    )


@cache
def _is_note() -> pl.Expr:
    """A footnote's mark, or one that does not show: the sentence before it takes it along."""
    inside = reach = pl.col("note_start")
    for _ in range(LONGEST_NOTE):
        reach = reach.shift(1, fill_value=False) & ~pl.col("bracket_close") & ~pl.col("first")
        inside |= reach
    bare_number = (
        pl.col("glued")
        & pl.col("small_number")
        & (_behind("dot") | (_behind("quotes") & _behind("dot", 2)))
        & ~_behind("references", 2)
        & ~_behind("digit", 2)
        & (pl.col("last") | (pl.col("spaced") & _ahead("upper")))
    )
    return (
        inside
        | (inside.shift(1, fill_value=False) & pl.col("bracket_close") & ~pl.col("first"))
        | (pl.col("glued") & (pl.col("raised") | pl.col("invisible")))
        | (pl.col("same_line") & pl.col("invisible"))
        | bare_number
    )


def _trails_off() -> pl.Expr:
    """The dash of `"Why?—"`, which starts nothing."""
    is_last = (
        pl.col("last")
        | pl.col("blank_line")
        | (_ahead("quotes") & (_ahead("spaced") | _ahead("last")))
    )
    return pl.col("long_dash") & pl.col("glued") & is_last


def _what_follows() -> dict[str, pl.Expr]:
    """The kinds of the next word, behind any quote or bracket that opens."""
    return {
        f"then_{kind}": (_ahead(kind) | (_ahead("opening") & _ahead(kind, 2))) & ~pl.col("last")
        for kind in ("upper", "digit", "openers")
    }


@cache
def _stop_of(kind: str) -> pl.Expr:
    """Whether the token is, or ends in, the full stop of a word of this kind."""
    return (pl.col("dotted") & pl.col(kind)) | (pl.col("dot") & pl.col("glued") & _behind(kind))


def _after_stop() -> pl.Expr:
    return pl.col("first") | (_behind("terminal") & ~_stop_of("trailing").shift(1))


def _before_closers() -> dict[str, pl.Expr]:
    """What a mark is. The quotes, brackets and notes that close it take these over."""
    is_shortened = pl.col("dotted") & ~pl.col("numeral")
    return {
        "is_end": pl.col("terminal") | pl.col("dotted"),
        "is_title": is_shortened | _stop_of("titles") | _stop_of("leading"),
        **{kind: pl.col(kind) for kind in ("ellipsis", "wide", "dotted")},
        **{kind: _stop_of(kind) for kind in ("leading", "references", "trailing")},
    }


@cache
def _surroundings(lang: str) -> dict[str, pl.Expr]:
    """All else that `_is_stop` needs, since it does not see a token's neighbours."""
    is_quoted = (pl.col("closes") & ~pl.col("note")) | (pl.col("invisible") & _behind("quotes"))
    is_label = pl.col("letter") & (_behind("comma") | _behind("dotted") | _behind("terminal"))
    return {
        **{kind: pl.col(kind) for kind in ("closes", "last", "lower", "then_upper")},
        "after_stop": _after_stop(),
        "next_lower": _ahead("lower"),
        "next_digit": _ahead("digit"),
        "unspaced": ~pl.col("spaced") & ~pl.col("invisible"),
        "is_continued": _ahead("terminal")
        | _ahead("closes")
        | _ahead("comma")
        # "Oh!" said Emma. A bare full stop ends the sentence even so: many write no capitals.
        | (_ahead("lower") & is_quoted)
        # — Oh! — said Emma.
        | (_ahead("dash") & _ahead("lower", 2) & ~_ahead("last")),
        "quote_ends": pl.col("quotes") & ~pl.col("bracket_close") & pl.col("then_upper"),
        "opener_follows": pl.col("then_openers") & ~is_label,
        "runs_on": _ahead("lower")
        | pl.col("then_digit")
        | (_ahead("opening") & _ahead("lower", 2)),
        "is_numbered": (pl.col("then_digit") | _ahead("label")) & ~pl.col("closes"),
        "is_ordinal": _is_ordinal(lang),
    }


def _is_stop() -> pl.Expr:
    next_lower, unspaced = pl.col("next_lower"), pl.col("unspaced")
    goes_on = ~pl.col("last") & (
        pl.col("is_continued")
        | (pl.col("ellipsis") & (next_lower | unspaced))
        | (unspaced & ~pl.col("wide") & (next_lower | pl.col("next_digit")))
    )
    starts_anew = (pl.col("opener_follows") & ~pl.col("leading")) | pl.col("quote_ends")
    is_abbreviation = (
        pl.when(pl.col("references") & pl.col("is_numbered"))
        .then(True)
        .when(pl.col("trailing") & pl.col("dotted"))
        .then(~pl.col("then_upper"))
        .when("trailing")
        # Of those who start a sentence in lower case, the next word's case tells nothing.
        .then(pl.col("runs_on") & ~(pl.col("starts_lower") & next_lower))
        .otherwise(pl.col("is_title") & ~starts_anew)
    )
    return pl.col("is_end") & ~goes_on & ~is_abbreviation & ~pl.col("is_ordinal")


def _is_ordinal(lang: str) -> pl.Expr:
    """`am 3. Mai`, and not `seit 1998. Es`."""
    stands_before_noun = _ahead("after_ordinals") | (lang == "tr")
    after_article = pl.when("dotted").then(_behind("before_ordinals"))
    stands_before_noun |= after_article.otherwise(_behind("before_ordinals", 2))
    return _stop_of("numeral") & (
        ~pl.col("then_upper")
        | (_stop_of("small_number") & stands_before_noun & ~pl.col("then_openers"))
        | _ahead("after_ordinals") & _stop_of("label")
    )


def with_list_items(tokens: TokenStream, stream: pl.DataFrame, ends: pl.Series) -> pl.Series:
    """The ends again, so that the `2.` of a list starts its item and does not end it."""

    def at_number(column: pl.Expr) -> pl.Expr:
        return pl.when("dotted").then(column).otherwise(column.shift(1, fill_value=False))

    follows_end = pl.col("end").shift(1, fill_value=True)
    starts_line = at_number(follows_end & ~pl.col("same_line"))
    marks = stream.with_columns(end=ends).select(
        "dotted",
        after_end=at_number(follows_end),
        after_colon=at_number(_behind("colon")),
        starts_line=starts_line,
        may_be_item=at_number(~pl.col("glued"))
        & ~(pl.col("last") | pl.col("line_break"))
        & (_stop_of("small_number") | (starts_line & (_stop_of("label") | _stop_of("letter")))),
    )
    items = marks.filter("may_be_item").with_columns(index=marks["may_be_item"].arg_true())
    if items.is_empty():
        return ends
    starts = items["index"].to_numpy() - ~items["dotted"].to_numpy()
    number, doc, length = pl.col("number"), pl.col("doc"), pl.len().over("run")
    counts_on = (number == number.shift(1) + 1) & (doc == doc.shift(1))
    is_set_off = (pl.col("after_end") | pl.col("after_colon")).any().over("run")
    is_list = ((length > 1) & is_set_off) | ((length > 2) & (number.first().over("run") == 1))
    items = (
        items.with_columns(
            start=starts, number=tokens.each(number, starts), doc=tokens.docs(starts)
        )
        .with_columns(run=(~counts_on.fill_null(False)).cum_sum())
        .filter(pl.col("starts_line") | is_list | (pl.col("after_end") & (number == 1)))
    )
    before = items["start"].filter(items["start"] > 0) - 1
    return ends.clone().scatter(items["index"], False).scatter(before, True)
