"""The spaces of a text that a tagger has cut into `<w>` and `<pc>` tokens."""

import re
from itertools import cycle

from .layout import JOIN, PARAGRAPH

START, END = "\x04", "\x05"  # of a token; XML cannot hold them
_CLOSING = re.compile(rf"{START}(?=(?:[.,;:!?…)\]}}”’%]+|['’](?:s|d|m|ll|re|ve)|n['’]t){END})")
_OPENING = re.compile(rf"(?<={START}[(\[{{“‘„¿¡]){END}")
_ADJACENT = re.compile(rf"(?<=[\w.,;:!?…)”’]){END}{START}(?=[\w(“‘„])")


def joins(attributes: dict[str, str]) -> tuple[str, str]:
    """The marks before and after a token. Some taggers keep Universal Dependencies' spelling."""
    join = attributes.get("join")
    is_closed = any("SpaceAfter=No" in value for value in attributes.values())
    return JOIN * (join in ("left", "both")), JOIN * (is_closed or join in ("right", "both"))


def respaced(text: str, states_joins: bool) -> str:
    """Where no token says what it joins, punctuation stands as it does in English."""
    if START not in text:
        return text
    if states_joins:
        text = re.sub(f"{START}(?=[.,]{END})", JOIN, text).replace(END + START, " ")
    else:
        if "„" in text:  # which “ then closes
            text = text.replace(f"{START}“{END}", f"{JOIN}“{END}")
        text = _OPENING.sub(JOIN, _CLOSING.sub(JOIN, text))
        text = _ADJACENT.sub(" ", PARAGRAPH.join(map(_with_paired_quotes, text.split(PARAGRAPH))))
    return text.replace(START, "").replace(END, "")


def _with_paired_quotes(paragraph: str) -> str:
    sides = cycle([f' "{JOIN}', f'{JOIN}" '])
    return re.sub(f'{START}"{END}', lambda _: next(sides), paragraph)
