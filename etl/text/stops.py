"""Which punctuation ends a sentence, decided on a frame with a row for each token."""

import polars as pl

LONGEST_NOTE = 3  # tokens between square brackets


def ahead(kind: str, by: int = 1) -> pl.Expr:
    return pl.col(kind).shift(-by, fill_value=False)


def _behind(kind: str, by: int = 1) -> pl.Expr:
    return pl.col(kind).shift(by, fill_value=False)


def mark_stops(stream: pl.DataFrame, lang: str) -> pl.DataFrame:
    """`stop`: the token is terminal punctuation, or closes it, and the sentence does not go on."""
    first = pl.col("last").shift(1, fill_value=True)
    return (
        stream.lazy()
        .with_columns(
            first=first,
            glued=~first & ~_behind("spaced"),
            same_line=~first & (pl.col("breaks").shift(1, fill_value=0) == 0),
            line_goes_on=~pl.col("last") & (pl.col("breaks") == 0),
        )
        .with_columns(quotes=_closes_quotation(), note_start=_starts_note())
        .with_columns(note=_is_note())
        .with_columns(closes=pl.col("quotes") | pl.col("note") | _trails_off())
        .with_columns(**_what_follows())
        .with_columns(stop=_is_stop(lang))
        .collect()
    )


def _opens_nothing() -> pl.Expr:
    return pl.col("spaced") | pl.col("last") | ahead("terminal") | ahead("comma")


def _closes_quotation() -> pl.Expr:
    return (
        (pl.col("glued") & pl.col("closer"))
        | (pl.col("glued") & pl.col("two_faced") & (_opens_nothing() | ahead("invisible")))
        | (pl.col("same_line") & pl.col("guillemet") & _opens_nothing())
    )


def _starts_note() -> pl.Expr:
    """The bracket of `stone.[note 5]` and `stone.(5)`, and of `stone. [5] It`."""
    is_number = pl.col("bracket_open") & ahead("small_number") & ahead("bracket_close", 2)
    stands_alone = pl.col("square_open") & ~ahead("lower", 3) & ~ahead("comma", 3)
    is_short = pl.any_horizontal(ahead("bracket_close", n + 2) for n in range(LONGEST_NOTE))
    is_short &= ~(ahead("upper") & ahead("letter"))  # [T]his is an editor's capital
    return (pl.col("glued") & (is_number | (pl.col("square_open") & is_short))) | (
        pl.col("same_line") & is_number & stands_alone
    )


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
        & (pl.col("last") | (pl.col("spaced") & ahead("upper")))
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
        | (pl.col("breaks") > 1)
        | (ahead("quotes") & (ahead("spaced") | ahead("last")))
    )
    return pl.col("long_dash") & pl.col("glued") & is_last


def _what_follows() -> dict[str, pl.Expr]:
    """The kinds of the next word, behind any quote or bracket that opens."""
    return {
        f"then_{kind}": (ahead(kind) | (ahead("opening") & ahead(kind, 2))) & ~pl.col("last")
        for kind in ("upper", "digit", "openers")
    }


def _before_closers(test: str | pl.Expr) -> pl.Expr:
    return pl.when(~pl.col("closes")).then(test).forward_fill()


def _stop_of(kind: str) -> pl.Expr:
    """Whether the token is, or ends in, the full stop of a word of this kind."""
    return (pl.col("dotted") & pl.col(kind)) | (pl.col("dot") & pl.col("glued") & _behind(kind))


def _is_stop(lang: str) -> pl.Expr:
    is_quoted = (pl.col("closes") & ~pl.col("note")) | (pl.col("invisible") & _behind("quotes"))
    unspaced = ~pl.col("spaced") & ~pl.col("invisible")
    ellipsis = _before_closers("ellipsis")
    goes_on = ~pl.col("last") & (
        ahead("terminal")
        | ahead("closes")
        | ahead("comma")
        # "Oh!" said Emma. A bare full stop ends the sentence even so: many write no capitals.
        | (ahead("lower") & (is_quoted | ellipsis))
        # — Oh! — said Emma.
        | (ahead("dash") & ahead("lower", 2) & ~ahead("last"))
        | (unspaced & ellipsis)
        | (unspaced & ~_before_closers("wide") & (ahead("lower") | ahead("digit")))
    )
    is_end = pl.col("terminal") | pl.col("dotted")
    return _before_closers(is_end) & ~goes_on & ~_is_abbreviation() & ~_is_ordinal(lang)


def _is_abbreviation() -> pl.Expr:
    """Whether the full stop here, or before these closers, only shortens a word."""

    def of(kind: str) -> pl.Expr:
        return _before_closers(_stop_of(kind))

    quote_ends = pl.col("quotes") & ~pl.col("bracket_close") & pl.col("then_upper")
    is_label = pl.col("letter") & (_behind("comma") | _behind("dotted") | _behind("terminal"))
    starts_anew = (pl.col("then_openers") & ~of("leading") & ~is_label) | quote_ends
    is_title = _before_closers(pl.col("dotted") & ~pl.col("numeral")) | of("titles") | of("leading")
    # Of those who start a sentence in lower case, the next word's case tells nothing.
    after_stop = pl.col("first") | (_behind("terminal") & ~_stop_of("trailing").shift(1))
    shuns_capitals = pl.when(after_stop).then("lower").forward_fill() & ahead("lower")
    runs_on = ahead("lower") | pl.col("then_digit") | (ahead("opening") & ahead("lower", 2))
    is_numbered = pl.col("then_digit") | ahead("label")
    return (
        pl.when(of("references") & is_numbered & ~pl.col("closes"))
        .then(True)
        .when(of("trailing") & _before_closers("dotted"))
        .then(~pl.col("then_upper"))
        .when(of("trailing"))
        .then(runs_on & ~shuns_capitals)
        .otherwise(is_title & ~starts_anew)
    )


def _is_ordinal(lang: str) -> pl.Expr:
    """`am 3. Mai`, and not `seit 1998. Es`."""
    stands_before_noun = ahead("after_ordinals") | (lang == "tr")
    after_article = pl.when("dotted").then(_behind("before_ordinals"))
    stands_before_noun |= after_article.otherwise(_behind("before_ordinals", 2))
    return _stop_of("numeral") & (
        ~pl.col("then_upper")
        | (_stop_of("small_number") & stands_before_noun & ~pl.col("then_openers"))
        | ahead("after_ordinals") & _stop_of("label")
    )


def with_list_items(stream: pl.DataFrame, ends: pl.Series) -> pl.Series:
    """The ends again, so that the `2.` of a list starts its item and does not end it."""

    def at_number(column: pl.Expr) -> pl.Expr:
        return pl.when("dotted").then(column).otherwise(column.shift(1))

    number, doc = pl.col("number"), pl.col("doc")
    after_end = pl.col("end").shift(1, fill_value=True)
    counts_on = (number == number.shift(1) + 1) & (doc == doc.shift(1))
    is_counted = pl.col("is_counted")
    items = (
        stream.lazy()
        .with_columns(end=ends)
        .with_row_index()
        .with_columns(
            start=at_number(pl.col("index")),
            number=at_number(number),
            after_end=at_number(after_end),
            after_colon=at_number(_behind("colon")),
            starts_line=at_number(after_end & ~pl.col("same_line")),
            stands_apart=at_number(~pl.col("glued")),
            is_counted=_stop_of("small_number"),
            is_lettered=_stop_of("label") | _stop_of("letter"),
        )
        .filter(is_counted | pl.col("is_lettered"), "stands_apart", "line_goes_on")
        .filter(is_counted | pl.col("starts_line"))
        .with_columns(run=(~counts_on.fill_null(False)).cum_sum())
        .with_columns(
            is_list=(pl.len().over("run") > 1)
            & (pl.col("after_end") | pl.col("after_colon")).any().over("run")
            | (pl.len().over("run") > 2) & (number.first().over("run") == 1)
        )
        .filter(pl.col("starts_line") | pl.col("is_list") | (pl.col("after_end") & (number == 1)))
        .select("index", "start")
        .collect()
    )
    before = items["start"].filter(items["start"] > 0) - 1
    return ends.clone().scatter(items["index"], False).scatter(before, True)
