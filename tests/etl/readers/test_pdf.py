import zlib

import pytest

from blackgram.etl.readers import limits
from support.sources import read, refusal, save

PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
LINES = [f"the {word} line of this text runs on and" for word in "1st 2nd red big old new".split()]


def line(text, y, size=12, x=72, mark=""):
    raised = f"/F 7 Tf 4 Ts ({mark}) Tj 0 Ts" if mark else ""
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj {raised} ET "


def body(*texts):
    return "".join(line(text, 700 - 14 * number) for number, text in enumerate(texts))


def pdf(tmp_path, *pages, trailer="", rotate=0):
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        packed = zlib.compress(page.encode()).decode("latin-1")
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            f"/Rotate {rotate}/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier"
            "/Encoding/WinAnsiEncoding>>>>>>>>",
            f"<</Length {len(packed)}/Filter/FlateDecode>>\nstream\n{packed}\nendstream",
        ]
    numbered = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    content = f"%PDF-1.4\n{numbered}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF"
    return save(tmp_path / "ann_a.pdf", content.encode("latin-1"))


def text_of(tmp_path, *pages):
    return read(pdf(tmp_path, *pages))[0][2]


@pytest.mark.parametrize(
    "margin",
    [
        lambda n: line("THE TITLE", 750) + line(f"- {n} -", 40),
        lambda n: line(f"{n + 7} TOPIC {'ABC'[n]}", 750),
        lambda n: line("Page 1 of 3", 40) * (n == 0),
        lambda n: line("Preface . . . . . . . . 3", 730) * (n == 0),
        lambda n: "BT /F 40 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET",
    ],
    ids=["repeated", "changing", "once", "contents", "watermark"],
)
def test_a_paragraph_runs_past_heads_and_page_numbers(tmp_path, margin):
    pages = [body(*LINES[2 * n : 2 * n + 2]) + margin(n) for n in range(3)]
    assert text_of(tmp_path, *pages) == " ".join(LINES)


def test_headings_of_chapters_stay(tmp_path):
    pages = [line(f"Chapter {n}", 740, 18) + body(*LINES[n::2]) for n in range(2)]
    assert text_of(tmp_path, *pages).split("\n\n")[::2] == ["Chapter 0", "Chapter 1"]


def test_footnotes_go_and_other_small_print_stays(tmp_path):
    first = body(*LINES[:3]) + line(LINES[3], 658, mark="1") + line("1 A NOTE THAT", 90, 9)
    second = body(*LINES[4:]) + line("RUNS ON.", 90, 9)
    third = body("the last line of this text ends here.") + line("7 small words.", 90, 9)
    assert text_of(tmp_path, first, second, third) == (
        " ".join(LINES) + " the last line of this text ends here.\n\n7 small words."
    )


def test_endnotes_go_until_the_next_heading(tmp_path):
    first = body(*LINES[:3]) + line(LINES[3], 658, mark="1")
    second = body("Notes", "1. A NOTE.", "MORE.") + line("Later", 600, 18)
    assert text_of(tmp_path, first, second) == " ".join(LINES[:4]) + "\n\nLater"


def test_only_the_printers_hyphens_go(tmp_path):
    page = body("a well-kept government is a govern-", "ment that is, as they say, well-", "kept.")
    assert text_of(tmp_path, page) == (
        "a well-kept government is a government that is, as they say, well-kept."
    )


@pytest.mark.parametrize("rotate", [0, 180])
def test_a_page_upside_down_keeps_every_line(tmp_path, rotate):
    page = "".join(
        f"BT /F 12 Tf -1 {tilt} {-tilt} -1 540 {100 + 14 * n} Tm ({text}) Tj ET "
        for n, (text, tilt) in enumerate(zip(LINES, [0.001, -0.001] * 3, strict=True))
    )
    assert read(pdf(tmp_path, page, rotate=rotate))[0][2] == " ".join(LINES)


@pytest.mark.parametrize(("cap", "gap", "start"), [("O", 0, "Othe"), ("A", 6, "A the")])
@pytest.mark.parametrize("is_stored_last", [False, True])
def test_a_drop_cap_begins_its_paragraph(tmp_path, cap, gap, start, is_stored_last):
    beside = [line(LINES[n], 700 - 14 * n, x=100 + gap * (n == 0)) for n in range(3)]
    parts = ["".join(beside), line(cap, 672, 44)]
    page = "".join(parts if is_stored_last else parts[::-1]) + line(LINES[3], 658)
    assert text_of(tmp_path, page) == start + " ".join(LINES[:4]).removeprefix("the")


@pytest.mark.parametrize("start", ["A line", "And", "I run", "Whenever"])
@pytest.mark.parametrize("y", [672, 700], ids=["dropped", "raised"])
def test_a_browsers_drop_cap_is_told_from_a_word_by_the_other_words(tmp_path, start, y):
    """Chromium stores the caps first, and sets the same margin after each."""
    texts = [f"{start[1:].strip()} {LINES[0]}", *LINES[1:3], "so we run on and on to the end"]
    beside = "".join(line(text, 700 - 14 * n, x=110) for n, text in enumerate(texts))
    assert text_of(tmp_path, line(start[0], y, 44) + beside).split() == (
        " ".join([start, LINES[0], *texts[1:]]).split()
    )


@pytest.mark.parametrize(("x", "step"), [(30, 1), (500, 1), (30, 2)])
@pytest.mark.parametrize("is_stored_last", [False, True])
def test_the_numbers_of_lines_go(tmp_path, x, step, is_stored_last):
    numbers = [line(n + 8, 700 - 14 * n, 9, x) * (n % step == 0) for n in range(6)]
    between = "".join(numbers[n] + line(LINES[n], 700 - 14 * n) for n in range(6))
    page = body(*LINES) + "".join(numbers) if is_stored_last else between
    assert text_of(tmp_path, page) == " ".join(LINES)


@pytest.mark.parametrize(("first", "apart"), [(1990, 14), (1, 56)])
def test_the_numbers_of_years_and_stanzas_stay(tmp_path, first, apart):
    page = line(LINES[0], 740, x=72) + "".join(
        line(first + n, 700 - apart * n, x=30) + line(LINES[n], 700 - apart * n) for n in range(4)
    )
    assert f"{first + 2} {LINES[2]}" in text_of(tmp_path, page)


def test_the_authors_own_numbers_stay(tmp_path):
    steps = [f"{n} cups of the best white flour and" for n in range(1, 5)]
    assert text_of(tmp_path, body(LINES[0], *steps)) == " ".join([LINES[0], *steps])


@pytest.mark.parametrize("n_columns", [2, 3])
def test_columns_stored_line_by_line_are_read_one_by_one(tmp_path, n_columns):
    texts = [[f"so runs the {row} {side} line" for row in "abcd"] for side in "xyz"[:n_columns]]
    page = "".join(
        line(column[row], 700 - 12 * row, 9, 40 + 170 * n)
        for row in range(4)
        for n, column in enumerate(texts)
    )
    assert text_of(tmp_path, page) == " ".join(text for column in texts for text in column)


def test_a_table_is_read_by_its_rows(tmp_path):
    rows = [("oats", "dear"), ("hay", "cheap"), ("beans", "scarce"), ("peas", "none")]
    page = "".join(
        line(a, 700 - 14 * n) + line(b, 700 - 14 * n, x=300) for n, (a, b) in enumerate(rows)
    )
    assert text_of(tmp_path, page).split() == [cell for row in rows for cell in row]


def test_a_repeated_note_takes_no_line_from_the_next_column(tmp_path):
    note = line("Ibid.", 672, 9, 400)
    assert LINES[2] in text_of(tmp_path, body(*LINES[:3]) + note, body(*LINES[3:5]) + note)


def test_an_accent_placed_over_a_letter_joins_it(tmp_path):
    shown = r"(a caf\264) 600 (e, a gar) (c) 600 (\270on, M\250) 600 (uller, but don\264t)"
    page = f"BT /F 12 Tf 72 700 Td [{shown}] TJ ET"
    assert text_of(tmp_path, page) == "a café, a garçon, Müller, but don´t"


def test_a_scan_is_refused_unless_it_has_a_text_layer(tmp_path):
    stamped = PICTURE + line("Downloaded from a library", 20)
    assert "is a scan" in refusal(pdf(tmp_path, PICTURE))
    assert "is a scan" in refusal(pdf(tmp_path, body(*LINES), stamped, stamped, stamped))
    assert text_of(tmp_path, PICTURE + "3 Tr " + body(*LINES)) == " ".join(LINES)


def test_encrypted_and_damaged_files(tmp_path):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    assert "is encrypted" in refusal(pdf(tmp_path, body(*LINES), trailer=lock))
    path = pdf(tmp_path, body(*LINES))
    for content in (path.read_bytes()[:200], b"", b"Plain text."):
        assert f"{path} is damaged" in refusal(save(path, content))


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "PDF_BYTES", "DOCUMENT_CHARS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    assert "over the limit of 100 " in refusal(pdf(tmp_path, body(*LINES)))
