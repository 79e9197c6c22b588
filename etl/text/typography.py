"""Text without what an editor, a converter or a website does to it. A bare node imports this too.

Saved models depend on every rule here.
"""

import quopri
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import ftfy
import pyarrow as pa
import pyarrow.compute as pc

from .normal_forms import UNSPACED, plain_text

_FIXES = ftfy.TextFixerConfig(
    unescape_html=True, uncurl_quotes=False, normalization="NFKC", explain=False
)
# Taken before NFKC, which would make a space of the acute accent and a digit of a note's number.
_BEFORE_NFKC = str.maketrans({"´": "'", "″": '"'})
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?\"”’)]))[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_BREAK = r"[-‐¬](?: *\n\s*(?:\d{1,4}\s*\n\s*)?| (?!and |or |to ))"
_BROKEN_WORD = re.compile(rf"(?<![^\W\d_])([^\W\d_]+){_BREAK}([^\W\d_]+)")
_QUOTED_PRINTABLE = re.compile(r"=\n.*=\n|=[C-E][0-9A-F]=[89AB][0-9A-F]")
_GARBLED = re.compile(r"[Â-Þ][\x80-\xbfŒ-ƒˆ˜–-™]")
_INLINE_TAGS = "a|b|big|cite|code|em|font|i|s|small|span|strong|sub|sup|u"
_BLOCK_TAGS = (
    r"article|aside|blockquote|body|br|center|d[dlt]|div|fig\w+|footer|h[1-6]|header|hr|html|img|li|"
    r"main|nav|[ou]l|p|pre|section|t[dhr]|table|tbody|\w+:\w+"
)
_ATTRIBUTES = r"(\s+[\w:-]+=[^<>]*)?\s*/?>"
CHARS_AT_ONCE = 2_000_000
_EDGE = r"[^\pL\pN\pM]"

# In RE2's syntax, and in this order.
_RULES = (
    # Marks that do not show. The two joiners are part of the spelling in some scripts.
    (r"\x{AD}(\s*\n\s*)?|[\x{200B}\x{200E}\x{200F}\x{202A}-\x{202E}\x{2060}-\x{2069}\x{FE0F}]", ""),
    (r"(?is)<!--.*?-->|<script.*?</script>|<style.*?</style>", " "),
    (rf"(?i)</?({_INLINE_TAGS}){_ATTRIBUTES}|\[/?([bisu]|url|quote|color|size)(=[^]]*)?\]", ""),
    (rf"(?i)</?({_BLOCK_TAGS}){_ATTRIBUTES}", " "),
    (r"!?\[([^][]*)\]\([^() ]*[/.#][^() ]*\)", r"\1"),
    # Escapes that a dump left in, and quotes that a conversion lost.
    (r"""\\(['"])""", r"\1"),
    (r"(\\r)?\\n", "\n"),
    (r"(\pL)\x{FFFD}+(\pL)", r"\1'\2"),
    (r"\x{FFFD}+", '"'),
    # Page numbers, rules, the marks of quoted mail and of lists, and notes' numbers.
    (r"(?im)^ *(page |\[|- ?)?\d{1,3}( of \d+|\]| ?-)? *$|^[ *=_#~-]{3,}$", ""),
    (r"(?m)^ *(> ?)+|^ *(#{1,6}|\*) |[•◦▪¶]|\[\d{1,3}\]", " "),
    (r"[\s\pZ]{2,}|[^\S ]|[\x{1680}\x{2028}\x{2029}]", " "),
    (rf"([{UNSPACED}。、]) ", r"\1"),
    # Emphasis, as Markdown and plain-text editions write it.
    (r"\*\*([^* ][^*]{0,200})\*\*", r"\1"),
    (r"(^|[^\w*])\*(\pL[^*]{0,200}[^* ])\*", r"\1\2"),
    (r"(^|\W)_([^_ ][^_]{0,200})_", r"\1\2"),
    (r"« ([^«»]*) »", r'"\1"'),
    (r"[«»“”„‟]|``|''", '"'),
    (r"[‘’‚‛ʼ′`‹›]", "'"),
    (r" ?([—―⸺]|--)[-—―]* ?| [-‐‒–−] ", " - "),
    (r"[‐‒–−]", "-"),
    # Not before the point of ".45", or a smiley.
    *[(r' +([,!?)\]%]|\.($|[^\pL\pN])|[;:]($|[ "]))', r"\1")] * 2,
    (r"([(\[]) ", r"\1"),
    # British editions quote with single marks. Twice, as neighbours share a space.
    *[(rf"""(^|[ (\["])'([\pL\pN](?:[^']|\pL'\pL)*?[^ '])'($|{_EDGE})""", r'\1"\2"\3')] * 2,
    (r"  +", " "),
)


def uniform(texts: Iterable[str]) -> list[str]:
    """Each text on one line, with plain quotes, dashes and spaces, and without markup.

    A text of which that would leave nothing, such as a bare number, stays as it is.
    """
    found: list[str] = []
    waiting: list[bytes] = []
    size = 0
    for text in texts:
        waiting.append(
            _unbroken(_unnumbered(_decoded(_ungarbled(plain_text(text))))).encode(errors="replace")
        )
        if (size := size + len(text)) > CHARS_AT_ONCE:
            found += _uniform(pa.array(waiting, pa.large_string()))
            waiting, size = [], 0
    return found + _uniform(pa.array(waiting, pa.large_string()))


def _uniform(given: pa.Array) -> list[str]:
    words = pc.split_pattern(given, " ")
    distinct = words.flatten().dictionary_encode()
    mended = pa.LargeListArray.from_arrays(
        words.offsets, _mended_words(distinct.dictionary).take(distinct.indices)
    )
    strings = pc.binary_join(mended, pa.scalar(" ", pa.large_string()))
    for pattern, replacement in _RULES:
        strings = pc.replace_substring_regex(strings, pattern, replacement)
    strings = pc.utf8_trim_whitespace(strings)
    return pc.if_else(pc.equal(strings, ""), given, strings).to_pylist()


def _mended_words(words: pa.Array) -> pa.Array:
    """ftfy is slow, so it sees each word once, and only those that it could change."""
    is_odd = pc.match_substring_regex(words, r"[^ -%'-~\n]")
    mended = [_mended(word) for word in words.filter(is_odd).to_pylist()]
    return pc.replace_with_mask(words, is_odd, pa.array(mended, pa.large_string()))


@lru_cache(maxsize=100_000)
def _mended(word: str) -> str:
    decoded = ftfy.fix_text(word.replace("\v", " "), _FIXES._replace(normalization=None))
    return ftfy.fix_text(_NOTE_MARK.sub("", decoded).translate(_BEFORE_NFKC), _FIXES)


def _ungarbled(text: str) -> str:
    """ftfy needs the words around it to know that "i Ã¥r" is UTF-8 which was read as Latin-1."""
    if not _GARBLED.search(text):
        return text
    return "\n".join(map(ftfy.fix_encoding, text.split("\n")))


def _decoded(text: str) -> str:
    """Mail that was saved as it was sent."""
    if "=" not in text or not _QUOTED_PRINTABLE.search(text):
        return text
    return quopri.decodestring(text.encode(errors="replace")).decode(errors="replace")


def _unnumbered(text: str) -> str:
    """Without the numbers of its lines, where most have one."""
    if (n_lines := text.count("\n")) < 2:
        return text
    bare, n_numbered = re.subn(r"(?m)^ *\d{1,5}[.:]?(?:[ \t]+|$)", "", text)
    return bare if 2 * n_numbered > n_lines else text


def _unbroken(text: str) -> str:
    """Joins words that were broken at a line's end.

    The rest of the text shows whether such a hyphen belongs to the word. Where it does not, the
    word goes the way of most others.
    """
    if not re.search(r"[-‐¬](?<=[^\W\d_].)\s", text):
        return text
    words = Counter(re.findall(r"\w+(?:-\w+)*", text.lower()))

    def lead_of_joined(head: str, tail: str) -> int:
        return words[f"{head}{tail}".lower()] - words[f"{head}-{tail}".lower()]

    leads = [lead_of_joined(*parts) for parts in _BROKEN_WORD.findall(text)]
    usual = sum((lead > 0) - (lead < 0) for lead in leads)

    def mended(found: re.Match[str]) -> str:
        lead = lead_of_joined(*found.groups())
        if (lead or usual) > 0:
            return "".join(found.groups())
        # Before a space, a hyphen may be the writer's dash.
        return "-".join(found.groups()) if lead or "\n" in found[0] else found[0]

    return _BROKEN_WORD.sub(mended, text)
