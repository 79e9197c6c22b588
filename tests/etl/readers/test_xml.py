import pytest

from support.sources import notes, other_columns, read, refusal, save

HEADER = """<teiHeader><fileDesc>
  <titleStmt><title>Emma</title><title>a novel</title>
    <author><persName><forename>Jane</forename><surname>Austen</surname></persName>
      <idno type="viaf">102333412</idno></author>
  </titleStmt>
  <sourceDesc><bibl><author>An editor</author></bibl><p>Not the text.</p></sourceDesc>
</fileDesc></teiHeader>"""


def tei(body, header=HEADER):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text>
      <front><p>Preface.</p><floatingText><body><p>A letter.</p></body></floatingText></front>
      <body>{body}</body>
      <back><p>Index.</p></back></text></TEI>"""


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<head>One</head><p>A  <hi>b</hi>old\n   line.</p><p>Next.</p>",
            "One\n\nA bold line.\n\nNext.",
        ),
        ("<lg><l>Rose</l>\n<l>Thorn</l></lg><lg><l>End</l></lg>", "Rose\nThorn\n\nEnd"),
        ("<p>She left<note><p>In May.</p></note> early.<fw>12</fw></p>", "She left early."),
        ('<p>one<lb/>two hand\n<lb break="no"/>some</p>', "one two handsome"),
        ("<p>I <choice>\n<orig>chuse</orig>\n<reg>choose</reg>\n</choice>.</p>", "I chuse."),
        ("<p>A <choice><seg>one</seg><seg>two</seg></choice>.</p>", "A one."),
        ("<p>A <choice><corr>cat</corr><sic>kat</sic></choice>.</p>", "A kat."),
        (
            "<p>A <app><rdg>red</rdg><rdg>blue</rdg></app> <app><rdg>hat</rdg></app></p>",
            "A red hat",
        ),
        ("<p>A <app><lem>red</lem><rdgGrp><rdg>blue</rdg></rdgGrp></app>.</p>", "A red."),
        ("<p><app><lem>A <app><rdg>red</rdg></app></lem><rdg>NO</rdg></app>.</p>", "A red."),
        ("<p>A <app><rdg>blue</rdg><lem>red</lem></app>.</p>", "A red."),
        ("<p>A <choice><reg>cat</reg><corr>kat</corr></choice>.</p>", "A cat."),
        ("<p>A <del>bad</del><add>good</add> day<!-- sic --></p>", "A good day"),
        ("<p><![CDATA[a < b]]> &amp; &#233;</p>", "a < b & é"),
        (
            "<p>Hi.</p><floatingText><body><p>Dear Sir.</p></body></floatingText>",
            "Hi.\n\nDear Sir.",
        ),
        ("<s><w>Two</w><w>words</w><pc>.</pc></s><s><w>More</w></s>", "Two words. More"),
        (
            '<s><pc join="right">«</pc>\n<w>Oh</w>\n<pc>!</pc><w join="right">l’</w>\n<w>eau</w>\n'
            '<pc join="left">,</pc><w n="SpaceAfter=No">a</w> <pc join="both">-</pc> <w>b</w></s>',
            "«Oh ! l’eau, a-b",
        ),
        (
            '<s><pc>"</pc> <w>Do</w> <w>n\'t</w> <pc>,</pc> <pc>"</pc> <pc>(</pc> <w>he</w>\n'
            "<w>half</w><pc>-</pc><w>said</w> <w>)</w> <pc>.</pc><w>So</w></s>",
            '"Don\'t," (he half-said). So',
        ),
        (
            "<castList><castItem>ANN</castItem></castList><div><head>I</head><stage>Night.</stage>"
            "<sp><speaker>ANN</speaker><p>Who<stage>aside</stage>knocks?</p></sp>"
            "<sp><speaker>BOB</speaker><speaker>CY</speaker><l>We do,</l><l>sir.</l></sp></div>",
            "Who knocks?\n\nWe do,\nsir.",
        ),
        (
            "<head>One</head><p>They acted it.</p><sp><speaker>ANN</speaker><p>Go.</p></sp>",
            "One\n\nThey acted it.\n\nGo.",
        ),
    ],
)
def test_tei_gives_the_authors_own_words_in_the_body(tmp_path, body, text):
    path = save(tmp_path / "emma.xml", tei(body))
    assert read(path) == [("emma.xml", "Jane Austen", text)]
    assert other_columns(path) == {"title": ["Emma"]}


def test_a_tei_corpus_has_a_document_for_each_work(tmp_path):
    works = tei("<p>A.</p>") + tei("<p>B.</p>", HEADER.replace("Jane", "Cassandra"))
    path = save(tmp_path / "all.xml", f"<teiCorpus>{HEADER}{works}</teiCorpus>")
    assert read(path) == [
        ("all.xml-1", "Jane Austen", "A."),
        ("all.xml-2", "Cassandra Austen", "B."),
    ]


def test_a_folder_outranks_the_header_and_a_files_name_stands_in_for_it(tmp_path):
    save(tmp_path / "one/austen/emma.xml", tei("<p>A.</p>"))
    save(tmp_path / "two/Eliot_Romola.xml", tei("<p>A.</p>", header=""))
    assert [row[1] for row in read(tmp_path / "one", tmp_path / "two")] == ["austen", "Eliot"]


def test_a_work_by_two_authors_is_neithers(tmp_path):
    header = HEADER.replace("</titleStmt>", "<author>Anna Lefroy</author></titleStmt>")
    path = save(tmp_path / "a.xml", tei("<p>A.</p>", header))
    assert read(path) == [("a.xml", None, "A.")]
    assert "several authors" in notes(path)


@pytest.mark.parametrize(
    ("authors", "name"),
    [
        ('<author xml:lang="ru">Лев</author><author xml:lang="en">Leo</author>', "Лев"),
        ("<author>Ann Lee</author></titleStmt><titleStmt><author>A. Lee</author>", "Ann Lee"),
        ("<author>Lee, Ann (1775-1817; poet)</author>", "Lee, Ann (1775-1817; poet)"),
    ],
)
def test_a_translated_or_annotated_name_is_one_author(tmp_path, authors, name):
    header = f"<teiHeader><titleStmt>{authors}</titleStmt></teiHeader>"
    assert read(save(tmp_path / "a.xml", tei("<p>A.</p>", header)))[0][1] == name


def test_eltecs_folder(tmp_path):
    save(tmp_path / "level1/ENG18150_Austen.xml", tei("<p>A.</p>"))
    save(tmp_path / "build.xml", "<project/>")
    assert read(tmp_path) == [("level1/ENG18150_Austen.xml", "Jane Austen", "A.")]
    assert notes(tmp_path) == f"Passed over 1 of the 2 files in {tmp_path}: build.xml."
    save(tmp_path / "level2/ENG18150_Austen.xml", tei("<p>A.</p>"))
    assert "may hold the same works" in notes(tmp_path)


def test_a_folder_of_several_authors_works_is_pointed_out(tmp_path):
    for name, author in {"old/a": "Jane", "old/b": "Cassandra", "new/c": "Jane"}.items():
        save(tmp_path / f"{name}.xml", tei("<p>A.</p>", HEADER.replace("Jane", author)))
    assert "name several: old." in notes(tmp_path)


def test_a_declared_encoding_or_a_given_one(tmp_path):
    latin = tei("<p>Café</p>").encode("latin-1")
    declared = save(tmp_path / "a.xml", b'<?xml version="1.0" encoding="ISO-8859-1"?>' + latin)
    undeclared = save(tmp_path / "b.xml", latin)
    assert "--encoding" in refusal(undeclared)
    assert read(declared)[0][2] == read(undeclared, encoding="latin-1")[0][2] == "Café"


def test_plain_entities_are_read(tmp_path):
    doctype = '<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY her "Emma">]>'
    path = save(tmp_path / "a.xml", doctype + tei("<p>&her;&mdash;alone</p>"))
    assert read(path)[0][2] == "Emma—alone"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tei("<p>A & B</p>"), "line 9"),
        (tei("<p>Cut short</p>")[:-20], "not well-formed"),
        ("", "is empty"),
        ("<html><body>Hi.</body></html>", "not TEI"),
        ('<!DOCTYPE TEI SYSTEM "tei.dtd">' + tei("&unheard;"), "&unheard;"),
        ('<!DOCTYPE TEI [<!ENTITY x SYSTEM "chapter.xml">]>' + tei("&x;"), "external entity"),
    ],
    ids=range(6),
)
def test_xml_that_cannot_be_read_says_why(tmp_path, text, cause):
    assert cause in refusal(save(tmp_path / "a.xml", text))


BLOG = """<Blog>\r
<date>31,May,2004</date>
<post>

   Tom & Jerry <3 &nbsp;<b>\x0b see ?a=1&copy=2

</post>
<date>01,June,2004</date>
<post> Never closed
<post></post>
</Blog>"""


@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_a_blogs_stray_bytes_and_links(tmp_path, encoding):
    post = "<post> urlLink Café ’n’ ".encode() + b"na\xefve \x93so\x94, see urlLink this</post>"
    path = save(tmp_path / "1.male.20.Arts.Leo.xml", post)
    assert read(path, encoding=encoding)[0][2] == "Café ’n’ naïve “so”, see this"


def test_the_blog_corpus_is_read_however_ill_formed(tmp_path):
    save(tmp_path / "blogs/0042.female.25.Non-Profit.Leo.xml", BLOG)
    assert read(tmp_path) == [
        ("0042-1", "0042", "Tom & Jerry <3 \xa0<b>\x0b see ?a=1&copy=2"),
        ("0042-2", "0042", "Never closed"),
        ("0042-3", "0042", ""),
    ]
    assert other_columns(tmp_path) == {
        "gender": ["female"] * 3,
        "age": ["25"] * 3,
        "topic": ["Non-Profit"] * 3,
        "sign": ["Leo"] * 3,
        "date": ["31,May,2004", "01,June,2004", None],
    }
