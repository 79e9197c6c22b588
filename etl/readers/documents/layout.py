"""Running text from markup, whose elements say where lines and paragraphs end."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

Element = Any  # lxml's
# Marks that XML cannot hold, so no text has them.
PARAGRAPH, LINE, JOIN = "\x01", "\x02", "\x03"


def tidy(parts: list[str]) -> str | None:
    """White space in markup is only layout; the marks say where lines and paragraphs end."""
    text = re.sub(r"[ \t\r\n]+", " ", "".join(parts))
    text = re.sub(f" ?{JOIN} ?", "", text)
    text = re.sub(
        f" ?[{PARAGRAPH}{LINE}][ {PARAGRAPH}{LINE}]*",
        lambda marks: "\n\n" if PARAGRAPH in marks[0] else "\n",
        text,
    )
    return text.strip() or None


def name_of(qualified: object) -> str:
    """Without its namespace, which differs between the versions of a format."""
    return str(qualified).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if name_of(key) == name), "")


def inherits(styles: dict[str, tuple[str, bool | None]]) -> set[str]:
    """The styles that have a property. Each gives its parent, and None if it takes after that."""
    found = {name for name, (_, has) in styles.items() if has}
    for _ in range(20):  # more levels than an editor allows
        found |= {name for name, (parent, has) in styles.items() if has is None and parent in found}
    return found


def running_text(
    root: Element,
    marks: dict[str, str],
    is_left_out: Callable[[Element], bool],
    holds_text: Callable[[str], bool] = lambda tag: True,
) -> str | None:
    """The text under `root`. An element's mark stands before it and, if it has content, after."""
    parts, preformatted = [], 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, text = name_of(element.tag), None
        mark = marks.get(tag, "")
        preformatted += (tag == "pre") * (1 if event == "start" else -1)
        if event == "end":
            parts.append(mark if element.text or len(element) else "")
            if element is not root and holds_text(name_of(element.getparent().tag)):
                text = element.tail
        elif element is not root and is_left_out(element):
            walk.skip_subtree()
        else:
            parts.append(mark)
            text = element.text if holds_text(tag) else None
        if text:
            parts.append(text.replace("\n", LINE) if preformatted else text)
    # Two line breaks are how many people end a paragraph, and a soft hyphen is no letter.
    return tidy([re.sub(f"{LINE}\\s*{LINE}", PARAGRAPH, "".join(parts)).replace("\xad", "")])
