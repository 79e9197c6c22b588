"""The formats that are ZIP archives: .docx, .odt and EPUB."""

import gzip
import random
import zipfile

import pytest

from blackgram.etl.readers import limits
from support.sources import read, refusal, save


def docx(body):
    link = '<Relationship Type="http://x/officeDocument" Target="/word/document2.xml"/>'
    return {
        "_rels/.rels": f"<Relationships>{link}</Relationships>",
        "word/document2.xml": f'<document xmlns="w" xmlns:w="w"><body>{body}</body></document>',
        "word/footnotes.xml": "<p><r><t>NOTE</t></r></p>",
    }


def odt(body, manifest=""):
    return {
        "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        "content.xml": f'<content xmlns="o"><body><text>{body}</text></body></content>',
    }


def epub(body, locked="font.otf"):
    items = "".join(
        f'<item id="{name}" href="{name}%20.xhtml" media-type="application/xhtml+xml" {more}/>'
        for name, more in {
            "b": "",
            "a": "",
            "nav": 'properties="nav"',
            "notes": "",
            "title": "",
        }.items()
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in ("title", "nav", "a", "b"))
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "META-INF/encryption.xml": f'<e><CipherReference URI="book/{locked}"/></e>',
        "book/a.opf": f'<package><manifest>{items}</manifest><spine>{spine}<itemref idref="notes" '
        'linear="no"/></spine><guide><reference type="title-page" href="title%20.xhtml"/></guide>'
        "</package>",
        "book/b .xhtml": "<p>The end.</p>",
        "book/a .xhtml": f"<html><head><title/></head><body>{body}</body></html>",
        **{f"book/{name} .xhtml": "<p>NO</p>" for name in ("nav", "notes", "title")},
    }


PLAIN = {
    "docx": lambda text: docx(f"<p><r><t>{text}</t></r></p>"),
    "odt": lambda text: odt(f"<p>{text}</p>"),
    "epub": lambda text: epub(f"<p>{text}</p>"),
}


def packed(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def text_of(path, parts):
    ((_, _, text),) = read(packed(path, parts), need_author=False)
    return text


def test_a_docx_reads_with_its_changes_accepted(tmp_path):
    body = """
    <p><pPr><pStyle w:val="TOC1"/></pPr><r><t>CONTENTS</t></r></p>
    <p><r><t>Ca</t></r> <r><t>fé</t><footnoteReference/><tab/></r>
      <del><r><delText>OLD</delText><br/></r></del><moveFrom><r><t>MOVED</t></r></moveFrom>
      <ins><r><t>well</t><noBreakHyphen/><t>kept</t><br/></r></ins>
      <r><instrText>PAGE</instrText></r><r><rPr><vanish/></rPr><t>HIDDEN</t></r>
      <r><txbxContent><p><r><t>BOX</t></r></p></txbxContent></r>
      <hyperlink><r><rPr><vanish w:val="0"/></rPr><t>link.</t></r></hyperlink></p>
    <tbl><tr><tc><p><r><t>Cell.</t></r></p></tc></tr></tbl>"""
    assert text_of(tmp_path / "a.docx", docx(body)) == "Café well-kept\nlink.\n\nCell."


def test_an_odt_reads_without_notes_comments_and_deletions(tmp_path):
    body = """<tracked-changes><deletion><p>OLD</p></deletion></tracked-changes><h>Title</h>
    <p>Ca<span>fé</span><note><note-citation>1</note-citation><p>NOTE</p></note>,<s/>one<line-break
    />two<annotation><p>COMMENT</p></annotation>.</p>"""
    assert text_of(tmp_path / "a.odt", odt(body)) == "Title\n\nCafé, one\ntwo."


def test_an_epub_reads_its_chapters_in_order(tmp_path):
    body = """<p>Café<a epub:type="noteref" href="n">1</a>&mdash;<span
    epub:type="pagebreak"/>one.</p><div epub:type="footnote">NOTE</div>"""
    assert text_of(tmp_path / "a.epub", epub(body)) == "Café—one.\n\nThe end."


def run(text, style=""):
    return f'<r><rPr><rStyle w:val="{style}"/></rPr><t>{text}</t></r>'


def linked(body, kind, name, content):
    link = f'<R><R Id="r1" Type="http://x/{kind}" Target="{name}"/></R>'
    return docx(body) | {"word/_rels/document2.xml.rels": link, f"word/{name}": content}


@pytest.mark.parametrize("mark", ['<framePr w:dropCap="drop"/>', "<rPr><del/></rPr>"])
def test_a_drop_cap_and_a_paragraph_whose_end_was_deleted_run_on(tmp_path, mark):
    body = f"<p>{run('One.')}</p><p><pPr>{mark}</pPr>{run('T')}</p><p>{run('wo.')}</p>"
    assert text_of(tmp_path / "a.docx", docx(body)) == "One.\n\nTwo."


def field(instruction, result):
    begin, middle, end = (
        f'<r><fldChar w:fldCharType="{one}"/></r>' for one in ("begin", "separate", "end")
    )
    return f"{begin}<r><instrText> {instruction} </instrText></r>{middle}{result}{end}"


@pytest.mark.parametrize(
    "kind", ["TOC \\o", "BIBLIOGRAPHY", "ADDIN ZOTERO_BIBL {}", "ADDIN EN.REFLIST"]
)
def test_generated_fields_go_and_others_stay(tmp_path, kind):
    entries = f"{run('NO')}{field('PAGEREF a', run('3'))}</p><p>{run('NO')}"
    body = f"<p>{field(kind, entries)}</p><p>{run('See ')}{field('REF a', run('above.'))}</p>"
    assert text_of(tmp_path / "a.docx", docx(body)) == "See above."


def test_a_style_hides_text_or_marks_the_contents_in_any_language(tmp_path):
    styles = """<styles xmlns:w="w"><style w:styleId="Verzeichnis1"><name w:val="toc 1"/></style>
    <style w:styleId="A"><rPr><vanish/></rPr></style>
    <style w:styleId="B"><basedOn w:val="A"/></style>
    </styles>"""
    shown = '<r><rPr><vanish w:val="0"/></rPr><t>One.</t></r>'
    body = f"""<p><pPr><pStyle w:val="Verzeichnis1"/></pPr>{run("NO")}</p>
    <p><pPr><pStyle w:val="A"/></pPr>{run("NO")}{shown}</p><p>{run("NO", "B")}{run("Two.")}</p>"""
    assert text_of(tmp_path / "a.docx", linked(body, "styles", "s.xml", styles)) == "One.\n\nTwo."


def test_an_embedded_body_is_read_or_refused(tmp_path):
    body, page = f'<p>{run("Title")}</p><altChunk w:id="r1"/>', "<p>Café.</p><p>Tea.</p>"
    inner = packed(tmp_path / "b.docx", docx(f"<p>{run('Café.')}</p><p>{run('Tea.')}</p>"))
    chunks = {
        "c.html": page,
        "c.mht": f"Content-Type: text/html; charset=latin-1\n\n<meta charset=koi8-r>{page}".encode(
            "latin-1"
        ),
        "c.txt": "Café.\r\n\r\nTea.",
        "c.docx": inner.read_bytes(),
    }
    for name, chunk in chunks.items():
        parts = linked(body, "aFChunk", name, chunk)
        assert text_of(tmp_path / "a.docx", parts) == "Title\n\nCafé.\n\nTea.", name
    path = packed(tmp_path / "a_b.docx", linked(body, "aFChunk", "c.rtf", "{\\rtf1 Tea.}"))
    assert "embedded .rtf" in refusal(path)


def test_an_odt_reads_without_hidden_text_and_indexes(tmp_path):
    styles = """<styles><style name="A"><text-properties display="none"/></style>
    <style name="B" parent-style-name="A"/></styles>"""
    body = """<illustration-index><p>NO</p></illustration-index><section display="none"><p>NO</p>
    </section><p>One<span style-name="B">NO</span>.</p><bibliography><p>NO</p></bibliography>"""
    assert text_of(tmp_path / "a.odt", odt(body) | {"styles.xml": styles}) == "One."


def test_the_numbers_of_verses_go_and_other_numbers_stay(tmp_path):
    body = """<p><sup>1</sup>In the dark. <span class="verse-num">2</span>and then. <b>3</b>So it
    was.</p><p>The <b>4</b>th x<sup>2</sup> of <sup>14</sup>C in <i>1984</i> Leeds.</p>"""
    wanted = "In the dark. and then. So it was.\n\nThe 4th x2 of 14C in 1984 Leeds.\n\nThe end."
    assert text_of(tmp_path / "a.epub", epub(body)) == wanted


def test_encrypted_files(tmp_path):
    assert "is encrypted" in refusal(save(tmp_path / "a.docx", b"\xd0\xcf\x11\xe0" + bytes(600)))
    assert "is encrypted" in refusal(packed(tmp_path / "a.odt", odt("", "<encryption-data/>")))
    assert "is encrypted" in refusal(packed(tmp_path / "a.epub", epub("", "a%20.xhtml")))


@pytest.mark.parametrize("suffix", PLAIN)
def test_damaged_files(tmp_path, suffix):
    path = tmp_path / f"a_b.{suffix}"
    whole = packed(path, PLAIN[suffix]("Hi.")).read_bytes()
    for content in (b"", b"Plain text.", whole[:-30]):
        assert f"{path} is damaged" in refusal(save(path, content))
    assert "lacks its part" in refusal(packed(path, {"other": ""}))
    assert "not well-formed" in refusal(packed(path, dict.fromkeys(PLAIN[suffix](""), "<")))
    assert "Unpack it" in refusal(save(tmp_path / f"a.{suffix}.gz", gzip.compress(whole)))


@pytest.mark.parametrize("suffix", PLAIN)
def test_the_limit_is_on_the_text_and_not_the_pictures(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5_000)
    path = tmp_path / f"a.{suffix}"
    picture = {"picture.png": random.randbytes(9_000)}
    assert text_of(path, PLAIN[suffix]("Hi.") | picture).startswith("Hi.")
    assert "5,000 bytes unpacked" in refusal(packed(path, PLAIN[suffix]("a" * 5_000)))


def test_an_entity_never_opens_another_file(tmp_path):
    secret = save(tmp_path / "secret", "SECRET")
    parts = odt("<p>&a;</p>")
    parts["content.xml"] = f'<!DOCTYPE c [<!ENTITY a SYSTEM "{secret}">]>' + parts["content.xml"]
    assert "not well-formed" in refusal(packed(tmp_path / "a_b.odt", parts))
