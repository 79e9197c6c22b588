"""Labels, the names of points, and fonts."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from blackgram import Database
from blackgram.reports.pages import fonts
from blackgram.reports.pages.legible import as_prose, label, labels
from blackgram.reports.pages.plotting import WIDTH, line_style, new_axes, text_labels
from blackgram.reports.pages.point_names import name_points

FAMILY = "👩🏽\u200d🚀"


def test_names_in_plots_and_messages():
    assert label(FAMILY * 3, 6) == FAMILY * 3 and label("🇫🇷" * 4, 3) == "🇫🇷…🇫🇷"
    assert label("东" * 20, 10) == "东东…东东"
    assert label("a\x00\u202eb") == "a\ufffd\ufffdb"
    assert as_prose("שרה לוי (67%), דן.") == "שרה לוי\u200e (67%), דן\u200e."


def test_shortened_names_stay_apart():
    dated = "letters/of the archive/{}/box/{}/as they were transcribed.txt".format
    names = [dated(year, box) for year in (1801, 1802) for box in (1, 2)]
    assert labels(names)[dated(1802, 1)] == "…1802…1…"
    names += [dated(1, 1801), "a\x00", "a\x01", *("x" * 50 + one + "x" * 50 for one in "ab")]
    shown = labels([*names, labels(names)[names[0]]])
    assert len(set(shown.values())) == len(names) + 1 and max(map(len, shown.values())) <= 40


def test_a_label_keeps_the_telling_part_even_if_its_ends_would_tell_it_apart():
    paths = [f"archive/of the society/{one}/transcribed/{len(one)}.txt" for one in ("Emma", "Kim")]
    assert all(path.split("/")[2] in short for path, short in labels(paths, 20).items())
    unspaced = [f"{'东' * 20}{one}{'西' * 20}" for one in "南北"]
    assert all(name[20] in short for name, short in labels(unspaced).items())


def test_a_text_is_labelled_with_its_author_once():
    gaskell, title = "Elizabeth Gaskell", "Wives and Daughters"
    rows = [
        ("jane_austen-emma", "Jane Austen", "jane_austen-emma"),
        (f"{gaskell}/{title}", gaskell, f"{gaskell}: {title}"),
        ("AustenEmma.txt", "Austen", "AustenEmma.txt"),
        ("Annual report", "Ann", "Ann: Annual report"),
        ("letter", None, "letter"),
    ]
    texts = pl.DataFrame(rows, ["doc_id", "author", "label"], orient="row")
    assert text_labels(texts) == texts["label"].to_list()


def test_lines_differ_without_their_colours():
    assert len({(line_style(at)["linestyle"], line_style(at)["marker"]) for at in range(35)}) == 35


@pytest.mark.parametrize("n_points", [20, 99])
def test_every_point_has_a_line_to_a_name_that_covers_nothing(n_points):
    spots = np.random.default_rng(0).normal(size=(n_points, 2)).round(1)  # so some coincide
    names = [f"Author_Novel{number}" for number in range(n_points)]
    axes = new_axes(WIDTH, 6)
    axes.plot(*spots.T, "o")
    points = pl.DataFrame({"x": spots[:, 0], "y": spots[:, 1], "name": names})
    name_points(axes, points, [], [(name, {"linestyle": ""}) for name in names])
    key = [text.get_text() for legend in axes.figure.legends for text in legend.get_texts()]
    name_of = dict(entry.split() for entry in key)
    assert bool(key) == (n_points == 99)
    boxes, places = (
        [text.get_window_extent() for text in axes.texts],
        axes.transData.transform(spots),
    )
    assert len(boxes) == n_points and not any(box.count_contains(places) for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    for text, box, line in zip(axes.texts, boxes, axes.collections[0].get_segments(), strict=True):
        start, end = axes.transAxes.transform(line)
        own = names.index(name_of.get(text.get_text(), text.get_text()))
        assert start == pytest.approx(places[own]) and box.padded(5).contains(*end)


def font_with(letter, path):
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0)), pen.lineTo((500, 800)), pen.lineTo((900, 0)), pen.closePath()
    glyphs = dict.fromkeys([".notdef", "letter"], pen.glyph())
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(letter): "letter"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "MadeUp", "styleName": "Regular", "psName": "MadeUp"})
    builder.setupOS2(), builder.setupPost(), builder.save(path)
    return str(path)


def test_a_pdf_takes_chinese_from_an_installed_font_and_says_what_none_has(tmp_path, monkeypatch):
    (damaged := tmp_path / "damaged.ttf").write_text("no font")
    installed = [str(damaged), font_with("东", tmp_path / "made-up.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    monkeypatch.setattr(fonts, "_covering", fonts._covering.__wrapped__)
    texts = pl.DataFrame({"author": ["东", "西"], "text": ["upon it " * 50, "on it " * 50]})
    db = Database(tmp_path / "db.duckdb")
    found = db.zeta(texts, primary="东", segment_words=10, figures=tmp_path / "f")
    assert found.warnings[0].startswith("No installed font has 西, so")
    assert b"+MadeUp" in (tmp_path / "f/zeta.pdf").read_bytes()  # only a used font is embedded
