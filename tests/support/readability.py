"""What every page must bear: a phone's screen, and paper."""

import base64
from collections import Counter
from ctypes import c_float
from math import hypot

import pypdfium2 as pdfium

from support.browser import overflow, texts, visit

LEAST_PIXELS, LEAST_POINTS = 9.9, 7
PAPER = {"paperWidth": 8.27, "paperHeight": 11}  # as narrow as A4, and as short as Letter
MARGIN = 40  # points
ON_A_PHONE = """
const all = (selector) => Array.from(document.querySelectorAll(selector));
all("details").forEach((one) => (one.open = true));
function isCut(label) {
  const [own, all] = [label, label.ownerSVGElement].map((one) => one.getBoundingClientRect());
  const beyond = [all.left - own.left, own.right - all.right, own.bottom - all.bottom];
  return Math.max(all.top - own.top, ...beyond) > 2;
}
function pixels(label) {
  const { a, b } = label.getScreenCTM();
  return parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b);
}
function shareHidden(cell) {
  const { scrollWidth, clientWidth } = cell.closest(".scrolls");
  return scrollWidth > clientWidth ? cell.offsetWidth / clientWidth : 0;
}
return {
  pixels: all("svg text").map(pixels),
  cut_labels: all("svg text").filter(isCut).map((one) => one.textContent),
  row_labels: all("table:not(.reasons) tr > :first-child").map(shareHidden),
};
"""


def assert_readable(driver, path):
    visit(driver, path, phone=True, dark=True)
    found = driver.execute_script(ON_A_PHONE)
    assert overflow(driver) == 0
    assert min(found["pixels"]) >= LEAST_PIXELS
    assert found["cut_labels"] == [], found["cut_labels"]
    assert max(found["row_labels"], default=0) < 0.55  # they stay while the rest scrolls
    # A PDF has right-to-left text in another order.
    shown = Counter(_bare(one) for one in texts(driver, "svg text, td, th") if one.isascii())
    driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    printed = "".join(sheets(driver))
    lost = [one for one, count in shown.items() if printed.count(one) < count]
    assert lost == [], lost


def _bare(text):
    # PDFium gives its own mark for a hyphen that ends a line.
    bare = "".join(text.replace("\ufffe", "-").replace("\x02", "-").split())
    # Beside right-to-left text, the lowest version moves an underscore to the word's other end.
    return bare.replace("_", "") if pdfium.PYPDFIUM_INFO.api_tag == (5, 0, 0) else bare


def sheets(driver):
    """The text of each printed sheet, which must be within the margins and large enough."""
    data = base64.b64decode(driver.execute_cdp_cmd("Page.printToPDF", PAPER)["data"])
    found = []
    for page in pdfium.PdfDocument(data):
        letters = page.get_textpage()
        found.append(letters.get_text_range())
        for one in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT], max_depth=1):
            pdfium.raw.FPDFTextObj_GetFontSize(one, size := c_float())
            matrix, (left, _, right, _) = one.get_matrix(), one.get_bounds()
            assert left > MARGIN and right < page.get_width() - MARGIN
            assert size.value * hypot(matrix.a, matrix.b) >= LEAST_POINTS
    return list(map(_bare, found))
