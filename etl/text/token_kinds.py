"""What the rules for sentence ends know about a token. Stored corpora depend on every pattern."""

from itertools import chain

import polars as pl

from .normal_forms import INVISIBLE
from .word_lists import ORDINAL_LANGUAGES, OWN_TERMINALS, words_of

_TERMINAL = r"\p{Sentence_Terminal}…"
_CLOSERS = r"""[\p{Pe}\p{Pf}\p{Pi}"'_*]*"""
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_OF_OTHER_SCRIPTS = r"[[\p{Sentence_Terminal}\u037e།។]--[.!?．․]]"
_ROMAN = "(X{1,3}(IX|IV|V?I{0,3})|IX|IV|VI{0,3}|I{2,3})"

_FIRST_KINDS = {
    "terminal": rf"^[{_TERMINAL}]+$",
    "ellipsis": r"^(\.{2,}|…+)$",
    "wide": r"^[。！？｡．]",  # of scripts that put no space after it
    "closer": r"""^([\p{Pe}\p{Pf}"'_*]|'')+$""",
    "two_faced": r"^\p{Pi}$",  # “ and « open a quotation in English, and close it in German
    "guillemet": r"^[»›]$",  # French sets it off with a space
    "comma": r"^[,;:，、；：]",
    "dash": r"^\p{Pd}+$",
    "lower": r"^\p{Ll}",
    "caseless": r"^\p{Lo}",
    "digit": r"^\d",
}
# Under the first rules no token is of these kinds, and that is all the difference.
_LATER_KINDS = {
    "upper": r"^\p{Lu}",
    "dot": r"^\.$",
    "dotted": r"^[\p{L}\d][\p{L}\d.]*\.$",  # spaCy left the full stop in it
    "colon": r"^:$",
    "long_dash": r"^([—―–]+|-{2,})$",
    "opening": r"""^[\p{Ps}\p{Pi}"'_¿¡]$""",
    "bracket_open": r"^[\[(]$",
    "square_open": r"^\[$",
    "bracket_close": r"^[\])]$",
    "invisible": rf"^{INVISIBLE}+$",
    "raised": rf"^[{_RAISED}][{_RAISED},⁻–-]*$",
    "small_number": r"^[0-9]{1,3}\.?$",
    "numeral": r"^[0-9]+([.,:][0-9]+)*\.?$",
    "label": rf"^([0-9]{{1,2}}(\.[0-9]{{1,2}})+|{_ROMAN}|{_ROMAN.lower()}|[A-Z][0-9]+[a-z]?)\.?$",
    "letter": r"^\p{L}\.?$",
}
_LISTED_KINDS = list(words_of("xx"))
BITS = {kind: 2**place for place, kind in enumerate([*_FIRST_KINDS, *_LATER_KINDS, *_LISTED_KINDS])}

# Where spaCy would leave a sentence's end inside a token. A chunk is cut between the groups.
_HIDDEN_ENDS = (
    rf"((?:[?!]|\p{{Ll}}{{2}}\.){_CLOSERS})([—―–]+|-{{2,}})",
    rf"([{_TERMINAL};:]{_CLOSERS})({INVISIBLE}+)",
    rf"(\w)({INVISIBLE}+)(?<stop>[.!?])",
    rf"([^.\s][.!?]{_CLOSERS})((?:\[[^\[\]\s]*\]?)+|[{_RAISED}][{_RAISED},⁻–-]*|\([0-9]{{1,3}}\))",
    r"""(\p{Ll}{3}\.["”’)]?)([0-9]{1,3}\s*$)""",
    rf"(\S)({_OF_OTHER_SCRIPTS}+)",
    r"([\p{L}\p{M}--\p{Latin}\p{Cyrillic}\p{Greek}\p{Inherited}\p{Common}]{3})(\.\s*$)",
)


def cut_at_hidden_ends(chunks: pl.DataFrame) -> pl.DataFrame:
    """A row for each part of a `chunk`. Only the last part is `spaced` as the chunk was."""
    chunk, part = pl.col("chunk"), pl.col("part")
    is_cut = chunk.str.contains("|".join(_HIDDEN_ENDS)) & ~chunk.str.contains("://", literal=True)
    is_cut_at = chunks.select(is_cut).to_series().arg_true()
    if is_cut_at.is_empty():
        return chunks
    cut = chunks["chunk"].gather(is_cut_at)
    for pattern in _HIDDEN_ENDS:
        cut = cut.str.replace_all(pattern, "$1 $2 $stop")
    cut = cut.str.replace_all("][", "] [", literal=True)
    is_last = pl.col("row").ne_missing(pl.col("row").shift(-1))
    space = pl.when(is_last).then(pl.col("spaced").str.strip_prefix(chunk)).fill_null("")
    return (
        chunks.with_row_index("row")
        .with_columns(part=chunks["chunk"].clone().scatter(is_cut_at, cut).str.split(" "))
        .explode("part")
        .filter(part != "")
        .with_columns(chunk=part, spaced=part + space)
        .drop("row", "part")
    )


def words_in_kinds(lang: str) -> list[str]:
    """Those whose letters the kinds tell apart. Of other words they see the case and the length."""
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    romans = ["X" * tens + unit for tens in range(4) for unit in units]
    return [*chain(*words_of(lang).values()), *romans, *map(str.lower, romans)]


def kinds_of(tokens: pl.Series, lang: str, rules: int) -> pl.DataFrame:
    """Each `token`, and the sum of the bits of its `kinds`."""
    token = pl.col("token")
    if rules == 1:
        tests = {kind: token.str.contains(pattern) for kind, pattern in _FIRST_KINDS.items()}
    else:
        tests = _later_tests(token, lang)
    bits = (test * pl.lit(BITS[kind], pl.UInt64) for kind, test in tests.items())
    return tokens.to_frame("token").with_columns(kinds=pl.sum_horizontal(bits))


def _later_tests(tokens: pl.Expr, lang: str) -> dict[str, pl.Expr]:
    shown = tokens.str.replace(rf"^{INVISIBLE}+(\P{{Cf}})", "$1")
    own = OWN_TERMINALS.get(lang, "")
    patterns = _FIRST_KINDS | _LATER_KINDS | {"terminal": rf"^[{_TERMINAL}།។{own}]+$"}
    tests = {kind: shown.str.contains(pattern) for kind, pattern in patterns.items()}
    stem = shown.str.strip_suffix(".")
    for kind, words in words_of(lang).items():
        tests[kind] = (shown if kind == "openers" else stem).is_in(words)
    tests["comma"] &= ~tests["terminal"]
    tests["trailing"] |= shown.str.contains(r"^(\p{L}\.)+\p{Ll}$")  # the u.s of u.s.
    if lang not in ORDINAL_LANGUAGES.split():
        del tests["numeral"]
    return tests
