"""Which documents still hold their author's name, or any mail address or phone number.

This checks the cleaner, so it matches in another way: it folds words, runs them together and asks
how like a name they are. The verdicts on names are in sql/clean/names_left.sql.
"""

from collections.abc import Sequence

import polars as pl

from ... import sql
from ...sql import Connection
from ..text.normal_forms import STROKED, UNSPACED, visible, without_accents

LONGEST_NAME = 4  # words
_UNSPACED = rf"{UNSPACED}\p{{Hangul}}"  # Korean joins its particles to a name
_LETTER = rf"[\p{{L}}\p{{M}}--[{_UNSPACED}]]"
_STOP = r'[.!?:…"“«\n]'
_TOKEN = rf"[A-Z][a-z]{{0,2}}\.|{_LETTER}+|[0-9]+|{_STOP}"  # `Mr.` ends no sentence
_LINK = r"@[A-Za-z0-9_]+|[A-Za-z0-9_-]+(?:\.[a-z0-9-]+)*\.(?:com|org|net|gov|edu|co|io)(?-u:\b)"
_NO_NAME = (
    r"^(?:https?://)?www\.|^https?://|^@|@.*|\.(?:com|org|net|gov|edu|co\.\w\w)$"
    r"|(?i)^(?:author|writer|user|speaker|candidate|class|label|unknown|anonymous|info)[\W_\d]*$"
)
_AT, _DOT = r"\s*[\[({<]\s*(?i:at|@)\s*[\])}>]\s*", r"\s*[\[({<]\s*(?i:dot|\.)\s*[\])}>]\s*"
_MAIL = (  # the cleaner's X is nobody's mailbox, and `at amazon dot com` is prose
    rf"[a-zA-WYZ0-9]X*(?:(?:@|{_AT}| AT )[a-zA-Z0-9.-]+(?:\.|{_DOT}| dot | DOT )[a-zA-Z]{{2}}"
    r"| (?:at|@) (?:gmail|hotmail|yahoo|outlook)(?: dot |\.com))|[a-z]{2}[._][a-z\d]{3,} at X"
)
# A run of digits with what stands before it, which is a currency or a link's path in most others.
_DIGITS = r"[^\s(+]?[(+]*[0-9](?:[ ().\-–\u00a0]{0,3}[0-9]){8,}"
_DATE = r"\b(?:\d\d?[.-]\d\d?[.-](?:19|20)\d\d|\d\d[.-]\d\d[.-]\d\d |(?:19|20)\d\d-\d\d-\d\d)"
_PHONE = (  # with a country code, with a leading zero, or in the North American groups
    r"^[^0-9A-Za-z\p{Sc}/=#_.,%-]?\(?(?:\+\(?[1-9]|0{1,2}[1-9]\d\D*\d|0[1-9][ ).-]+\d\d)"
    r"(?:\D*\d){6,13}$|(?:^|[^\d\p{Sc}/=])[2-9]\d\d\D{1,3}[2-9]\d\d\D{1,3}\d{4}(?:\D|$)"
)
# A local number looks like a range or an id, so it needs a word that announces it.
_CALL = r"(?i-u:\b(?:call|phone|tel|fax|mobile)(?: me| us)?(?: at| on)?)[.: ]+\d{3}[ .-]?\d{4}"


def signed(connection: Connection, texts: pl.DataFrame, ordinary_words: Sequence[str]) -> pl.Series:
    """The `doc` of each such row of `texts`, which has doc, author, labels and text."""
    text, word = pl.col("text"), pl.col("word")
    texts = texts.with_columns(_folded(text))
    filed = texts.select("doc", "author", label="labels").explode("label").drop_nulls()
    names = _names(filed.select("label").unique())
    # The line breaks keep a document's last words from meeting the next one's first.
    tokens = (text + "\n" * LONGEST_NAME).str.extract_all(_TOKEN)
    words = texts.filter(names.height > 0).select("doc", "author", word=tokens)
    words = words.explode("word").with_columns(word.str.strip_suffix("."))
    frames = {
        "filed": filed,
        "names": names,
        "spellings": _spellings(words, filed.join(names, on="label")),
        "capitals": words.filter(word.str.contains(r"^\P{Ll}.")).select(
            "doc", "author", spelling=word.str.to_lowercase()
        ),
        "links": texts.select("doc", link=text.str.extract_all(_LINK)).explode("link"),
        "squeezed": texts.filter(text.str.contains(f"[{_UNSPACED}]")).select("doc", _bare(text)),
        "ordinary": pl.DataFrame({"word": ordinary_words}, {"word": pl.String}).select(
            _folded(word)
        ),
    }
    for name, frame in frames.items():
        connection.register(f"left_{name}", frame.to_arrow())
    named = sql.frame(connection, "clean/names_left")["doc"]
    for name in frames:
        connection.unregister(f"left_{name}")
    return texts.filter(pl.col("doc").is_in(named.implode()) | _has_contact(text))["doc"]


def _has_contact(text: pl.Expr) -> pl.Expr:
    is_phone = pl.element().str.replace_all(_DATE, "/").str.contains(_PHONE)
    has_phone = text.str.extract_all(_DIGITS).list.eval(is_phone).list.any()
    return has_phone | text.str.contains(_MAIL) | text.str.contains(_CALL)


def _folded(text: pl.Expr) -> pl.Expr:
    """Without accents, or the strokes that Unicode does not count as accents."""
    capitals = {old.upper(): new.title() for old, new in STROKED.items() if old != "ß"}
    may_change = pl.when(text.str.contains(r"[^\x00-\xa9\u2010-\u2027]")).then(text)
    plain = without_accents(visible(may_change)).str.replace_many(STROKED | capitals)
    return plain.fill_null(text).name.keep()


def _bare(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{M}\p{N}]+", "")


def _names(labels: pl.DataFrame) -> pl.DataFrame:
    """Each label's `name`s: its parts, and several of them run together."""
    written, name = pl.col("written"), pl.col("name")
    labels = labels.with_columns(written=_folded(pl.col("label")).str.replace_all(_NO_NAME, ""))
    labels = labels.with_columns(has_capital=written.str.contains(r"\p{Lu}"))
    parts = (
        labels.with_columns(name=written.str.extract_all(r"\p{Lu}\p{Ll}+|\p{Lu}+|[\p{L}\p{M}]+"))
        .explode("name")
        .filter(~(pl.col("has_capital") & name.str.contains(r"^\p{Ll}{1,3}$")))  # van, der
        .with_columns(_bare(name), is_whole=False, is_last=pl.col("label").is_last_distinct())
    )
    wholes = [
        labels.with_columns(name=_bare(written.str.replace(cut, "")), is_whole=True, is_last=True)
        for cut in ("^", r"^\S+\s", r"^.*\s", r"\B.*\s")  # all; van der Meulen; O'Dowd; AAmes
    ]
    return (
        pl.concat([parts, *wholes])
        .filter(name.str.contains(r"\p{L}.*\p{L}"))
        .unique(["label", "name"], keep="first")
        .with_columns(is_unspaced=name.str.contains(f"[{_UNSPACED}]"))
    )


def _spellings(words: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Each word that begins like one of its document's names, with the words around it."""
    word, at = words["word"], pl.col("at")
    starts = pl.concat(names.select("doc", start=pl.col("name").str.head(n)) for n in (1, 2))
    found = (
        words.select("doc", start=word.str.head(2).str.to_lowercase())
        .with_row_index("at")
        .join(starts, on=["doc", "start"], how="semi")
    )
    run = [pl.lit(word).gather(at + n) for n in range(LONGEST_NAME)]
    before, is_stop = pl.lit(word.shift(fill_value="")).gather(at), f"^{_STOP}?$"
    # A capital says nothing where it opens a sentence, unless that is all the sentence.
    opens = before.str.contains(is_stop) & ~run[1].str.contains(is_stop)
    return found.select("doc", words=pl.concat_list(run), opens=opens)
