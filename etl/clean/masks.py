"""Cutting spans out. No mark is left, since marks would give authors away in turn."""

import polars as pl

from ..text.normal_forms import in_form
from ..text.tokenizer import SPACE

OPENERS, CLOSERS = list("([{“‘«"), list(")]}”’»")
JOINTS = [",", ";", ":", "-", "–", "—", "--", "/", "|"]
STOPS = [".", "!", "?"]
POSSESSIVES = ["'s", "’s", "'S", "’S"]

_token, _space, _is_cut = pl.col("token"), pl.col("space"), pl.col("is_cut")


def masked(sentences: pl.DataFrame) -> pl.DataFrame:
    """The sentences (text, spaced_tokens, and spans of start and n) of which over half is left.

    The others, such as bylines and footers, go whole. `text` and `spaced_tokens` become what is
    left, `spans` the pieces of text that were cut, and `cut_tokens` their `n_tokens` tokens.
    """
    rows = sentences.with_row_index("row")
    tokens = _with_stray_marks_cut(_tokens(rows))
    length = _token.str.len_chars()
    sizes = tokens.group_by("row", maintain_order=True).agg(
        is_left=2 * (length * _is_cut).sum() < length.sum(), n_tokens=_is_cut.sum().cast(pl.Int32)
    )
    tokens = tokens.filter(sizes["is_left"].gather(tokens["row"]))
    left = (
        _closed_up(tokens)
        .group_by("row")
        .agg(text=(_token + _space).str.join(), spaced_tokens=_token.str.join(" "))
    )
    cut = (
        tokens.filter(_is_cut)
        .group_by("row", "run", maintain_order=True)
        .agg(spans=(_token + _space).str.join().str.strip_chars(), cut_tokens=_token.str.join(" "))
        .group_by("row")
        .agg("spans", pl.col("cut_tokens").str.join(" "))
    )
    unchanged = rows.drop("text", "spaced_tokens", "spans").with_columns(sizes["n_tokens"])
    joined = unchanged.join(left, on="row", maintain_order="left")
    return joined.join(cut, on="row", maintain_order="left").drop("row")


def _tokens(rows: pl.DataFrame) -> pl.DataFrame:
    """Each token with the space after it. Tokens hold no space, so their lengths place them."""

    def with_ends(pieces: pl.DataFrame, length: pl.Expr) -> pl.DataFrame:
        total = length.cast(pl.Int64).cum_sum()
        before = (
            pl.when(pl.col("row").ne_missing(pl.col("row").shift()))
            .then(total - length)
            .forward_fill()
        )
        return pieces.with_columns(end=pl.col("row").cast(pl.Int64) * 2**32 + total - before)

    chunk = in_form(pl.col("text"), "NFC").str.extract_all(rf"[^{SPACE}]+[{SPACE}]*")
    chunks = rows.select("row", chunk=chunk).explode("chunk")
    bare = pl.col("chunk").str.strip_chars_end()
    spaces = with_ends(chunks.with_columns(bare=bare), pl.col("bare").str.len_chars())
    spaces = spaces.select("end", space=pl.col("chunk").str.strip_prefix(pl.col("bare")))
    split = rows.select("row", "spans", token=pl.col("spaced_tokens").str.split(" "))
    first = _token.list.len().cum_sum() - _token.list.len()
    spans = split.select("spans", first=first).explode("spans").unnest("spans")
    start = pl.col("first") + pl.col("start")
    places = spans.select(pl.int_ranges(start, start + pl.col("n")).explode()).to_series()
    tokens = with_ends(split.drop("spans").explode("token"), _token.str.len_chars())
    is_cut = pl.repeat(False, tokens.height, eager=True).scatter(places, True)
    spaced = tokens.join(spaces, on="end", how="left", maintain_order="left")
    is_first = pl.col("row").ne_missing(pl.col("row").shift())
    return spaced.select(
        "row",
        "token",
        _space.fill_null(""),
        is_cut=is_cut,
        is_first=is_first,
        is_last=is_first.shift(-1, fill_value=True),
    )


def _after(test: pl.Expr) -> pl.Expr:
    """Whether the token before, in the same sentence, passes the test."""
    return ~pl.col("is_first") & test.shift(1, fill_value=False)


def _before(test: pl.Expr) -> pl.Expr:
    return ~pl.col("is_last") & test.shift(-1, fill_value=False)


def _with_stray_marks_cut(tokens: pl.DataFrame) -> pl.DataFrame:
    """A possessive, a bracket or a comma that only made sense with the span goes with it."""
    opener, closer, joint, is_first = map(pl.col, ("opener", "closer", "joint", "is_first"))
    starts_run = is_first | _is_cut.ne_missing(_is_cut.shift())
    step = opener.cast(pl.Int32) - closer.cast(pl.Int32)
    opened = step.cum_sum() - pl.when(starts_run).then(step.cum_sum() - step).forward_fill()
    of_run = pl.when(starts_run.shift(-1, fill_value=True)).then(opened).backward_fill()
    is_glued = (_space == "") & _after(_space == "")

    def next_kept(test: pl.Expr) -> pl.Expr:
        return pl.when(~_is_cut).then(test).when("is_last").then(False).backward_fill()

    last_kept = pl.when(~_is_cut).then(joint | opener).when(is_first).then(True).forward_fill()
    has_stop = _token.str.ends_with(".")
    rules = (
        _after(_is_cut) & _token.is_in(POSSESSIVES),
        joint & is_glued & (_after(_is_cut) | _before(_is_cut)),
        opener & _before(_is_cut & (next_kept(closer) | (of_run < 0))),
        closer & _after(_is_cut & (opened > 0)),
        joint & _after(_is_cut & last_kept),
        pl.col("stop") & _after(_is_cut & pl.when(~_is_cut).then(has_stop).forward_fill()),
        joint & _before(_is_cut & next_kept(closer | pl.col("stop"))),
    )
    kinds = {"opener": OPENERS, "closer": CLOSERS, "joint": JOINTS, "stop": STOPS}
    tokens = tokens.with_columns(**{kind: _token.is_in(marks) for kind, marks in kinds.items()})
    for rule in rules:
        tokens = tokens.with_columns(is_cut=_is_cut | rule.fill_null(False))
    return tokens.with_columns(run=starts_run.cum_sum())


def _closed_up(tokens: pl.DataFrame) -> pl.DataFrame:
    """The kept tokens. Across a cut, a mark clings as it did, and two words stay apart."""
    after_run = pl.when(~_before(_is_cut)).then(_space).backward_fill().shift(-1)
    kept = tokens.with_columns(at_cut=_before(_is_cut), far_space=after_run).filter(~_is_cut)
    places = kept["at_cut"].arg_true()
    following = kept.select(next_row=pl.col("row").shift(-1), next_token=_token.shift(-1))
    far_space, ends_word = pl.col("far_space"), _token.str.tail(1).str.contains(r"[\w,;:]")
    starts_word = pl.col("next_token").str.head(1).str.contains(r"[\w--\p{Han}]")
    across = (
        pl.when(pl.col("row").ne_missing(pl.col("next_row"))).then(pl.lit(""))
        .when(far_space.str.contains("\n")).then(far_space)
        .when((_space != "") & (far_space != "")).then(_space)
        .when(~pl.col("opener") & (ends_word | (far_space != "")) & starts_word).then(pl.lit(" "))
        .otherwise(pl.lit(""))
    )  # fmt: skip
    spaces = kept[places].hstack(following[places]).select(across).to_series()
    return kept.with_columns(space=kept["space"].scatter(places, spaces))
