"""A picture as a part of a page, so that its labels can be searched, selected and read."""

import hashlib
import re
from itertools import pairwise

import numpy as np
from lxml import etree
from markupsafe import Markup

# In pixels for a point. Small type keeps 10 pixels, and the picture scrolls instead of shrinking.
LEAST_SCALE, MOST_SCALE = 1.25, 1.8
# In points: a page less a heading and a caption, and what holds a scatter plot whole.
TALLEST_PRINTED, SLICE = 580, 490
_LINK = "{http://www.w3.org/1999/xlink}href"
_BASELINE = re.compile(r"(?:rotate\(\S+|translate\() ?\S+ (\S+?)\)")


def inline(svg: bytes) -> Markup:
    """Users' words are only in its text nodes, which stay escaped."""
    root = etree.fromstring(svg, etree.XMLParser(remove_comments=True, huge_tree=True))
    etree.strip_elements(root, "{*}metadata", "{*}style")  # a style would hold for the whole page
    name = f"p{hashlib.sha256(svg).hexdigest()[:8]}"
    _make_ids_own(root, name)
    width, height = map(float, root.attrib["viewBox"].split()[2:])
    whole = root.find("{*}g")
    assert whole is not None
    whole.set("id", name)
    root.attrib.clear()
    root.set("viewBox", f"0 0 {width:g} {height:g}")
    root.set(
        "style", f"min-width: {LEAST_SCALE * width:.0f}px; max-width: {MOST_SCALE * width:.0f}px"
    )
    etree.cleanup_namespaces(root)
    # On paper a tall picture is shown in slices, since it would shrink or be cut through a label.
    cuts = _cuts(root, height)
    slices = "".join(
        f'<svg class="slice" viewBox="0 {top:g} {width:g} {bottom - top:g}">'
        f'<use href="#{name}"/></svg>'
        for top, bottom in (pairwise([0, *cuts, height]) if cuts else ())
    )
    return Markup(etree.tostring(root, encoding="unicode") + slices)


def _make_ids_own(root: etree._Element, prefix: str) -> None:
    """Every picture has the same ids. Those that nothing refers to go."""
    used = set()
    for element in root.iter():
        for key in (_LINK, "clip-path"):
            if found := re.fullmatch(r"((?:url\()?#)(\w+)(\)?)", element.get(key, "")):
                used.add(found[2])
                element.set(key, f"{found[1]}{prefix}{found[2]}{found[3]}")
    for element in root.iter():
        if (own := element.attrib.pop("id", None)) in used:
            element.set("id", prefix + own)


def _cuts(root: etree._Element, height: float) -> list[float]:
    """Each is moved up to the nearest height that crosses fewest labels."""
    found = (_BASELINE.match(text.get("transform", "")) for text in root.iter("{*}text"))
    middles = np.array([float(one[1]) for one in found if one]) - 2.2
    cuts = [0.0]
    while height - cuts[-1] > TALLEST_PRINTED:
        tried = cuts[-1] + SLICE - np.arange(0, 30, 0.25)
        cuts.append(float(tried[(abs(tried[:, None] - middles) < 4.4).sum(1).argmin()]))
    return cuts[1:]
