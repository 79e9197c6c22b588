"""Showing users' text so that it neither turns its neighbours around nor loses its emoji."""

import re
import unicodedata

LONGEST_LABEL = 36
_FLAG_HALF = "[\U0001f1e6-\U0001f1ff]"
# Accents, variation selectors, the keycap, skin tones, and the tags of a region's flag.
_ADD_ON = "[\u0300-\u036f\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_GLYPH = re.compile(f"{_FLAG_HALF}{{2}}|.(?:{_ADD_ON}|\u200d\\S?)*", re.DOTALL)
_IN_PIECES = re.compile(f"{_FLAG_HALF} {_FLAG_HALF}| {_ADD_ON}| ?\u200d ?")
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_END_OF_RIGHT_TO_LEFT = re.compile(f"(?<={_RIGHT_TO_LEFT})(?![ .\u200c-]*{_RIGHT_TO_LEFT})")
_OVERRIDE = re.compile("[\u202d\u202e]")
_EMBEDDING = re.compile("[\u202a-\u202c\u2066-\u2069]")


def disarmed(text: str) -> str:
    """Of the same length, without the controls that set the direction of what follows them."""
    return _EMBEDDING.sub("\u2060", _OVERRIDE.sub("\ufffd", text))


def as_prose(message: str) -> str:
    """A right-to-left name in an English sentence would take the next name or number with it."""
    return _END_OF_RIGHT_TO_LEFT.sub("\u200e", message)


def glyphs(text: str) -> list[str]:
    """What a reader takes for its characters. An emoji may be many code points."""
    return _GLYPH.findall(text)


def with_whole_emoji(ngram: str) -> str:
    """The parts of an emoji are tokens, so an n-gram has spaces between them."""
    return _IN_PIECES.sub(lambda found: found[0].replace(" ", ""), ngram)


def label(name: str, width: int = 18) -> str:
    """For a plot: short, and without the characters that XML forbids."""
    shown = glyphs(
        "".join(
            char if char.isprintable() or unicodedata.category(char) in ("Cf", "Zs") else "\ufffd"
            for char in disarmed(name).replace("\u2060", "")
        )
    )
    return "".join(shown if len(shown) <= width else [*shown[: width - 1], "…"])


def short_id(doc_id: str, width: int = LONGEST_LABEL) -> str:
    """Cut in the middle, since ids that begin alike differ at the end."""
    half, shown = width // 2, glyphs(doc_id)
    if len(shown) > width:
        shown = [*shown[:half], "…", *shown[1 - half :]]
    return label("".join(shown), width)
