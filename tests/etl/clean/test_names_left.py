"""The measure of names left, on spellings that exact matching would miss."""

import polars as pl

from blackgram import sql
from blackgram.etl.clean.names_left import signed

ORDINARY = "may long will young white house left talent post times".split()
ANYONE = "Ada Finch"
SIGNED = [
    ("Анна Белова", "Мы говорили с Беловой о мосте."),
    ("Иван Морозов", "Ключи отдали Морозову."),
    ("Sean O'Hare", "The badge read OHARE."),
    ("Piet van der Berg", "A letter for Vanderberg came."),
    ("Piet van der Berg", "Then Van der Berg left."),
    ("Michał Sørli", "A friend of Sorli came."),
    ("Michał Sørli", "They named Michal."),
    ("Eva Müller", "Ask Mueller."),
    ("Ann Ames", "Posted by AAmes"),
    ("otter42", "可以找otter42问问。"),
    ("李小红", "昨天李小红讲了话。"),
    ("김철수", "김철수는 왔다."),
    ("May Long", "May Long won the cup."),
    ("Talent", "It was Mr. Talent who won."),
    ("Talent", "See talent.senate.gov for more."),
    ("Tom Ewing", "Follow @realtomewing today."),
    ("omar.tull@harbour.example", "Ask Tull for the key."),
    ("harbourtimes.com", "He told the Harbour Times so."),
    *[
        (ANYONE, f"Try {contact} today.")
        for contact in (
            "ink7@box.example|ink7 [at] box [dot] example|ink7 AT box DOT org|07700 900 123"
            "|07700900123|+44 7700 900123|(202) 555-0142|1-800-555-0142|01 23 45 67 89"
            "|tel. 555-0142"
        ).split("|")
    ],
]
INNOCENT = [
    ("May Long", "It rained. Long queues formed, and you may long for sun."),
    ("Иван Морозов", "Всю ночь стоял мороз. Мороз крепчал."),
    ("Piet van der Berg", "The van was parked."),
    ("李小红", "这个小村子红了。"),
    ("author-3", "The Author wrote to the author 3 times."),
    ("left", "Left alone, he left the Left."),
    ("3770960", "It has 3770960 parts."),
    ("hr204@post.example", "A good example of this is the Post."),
    ("Hatch", "Use the escape hatch."),
    ("Malcolm X", "X said so to X, at X@X.X or X@senate.gov or X [at] X [dot] X."),
    ("Xi", "To X I said no."),
    ("", "Nothing."),
    *[
        (ANYONE, f"It was {figure} then.")
        for figure in (
            "1999-2004|2003 2004 2005 2006|2004-06-16 12:30|01.02.2004 12:30|06-16-04 10 am"
            "|$250 300 4000|€1 000 000 000|1,234,567,890|0.123456789012|CT 06614-1385"
            "|152.163.253.38|ISBN 978-0-306-40615-7|at amazon dot com|site.org/0415200845"
        ).split("|")
    ],
]


def found(rows):
    schema = {"author": pl.String, "text": pl.String}
    texts = pl.DataFrame(rows, schema, orient="row").with_row_index("doc")
    texts = texts.with_columns(labels=pl.concat_list("author"))
    return [rows[doc] for doc in signed(sql.connect(threads=1), texts, ORDINARY)]


def test_it_finds_names_however_they_are_spelled_and_any_address_or_number():
    assert found(SIGNED + INNOCENT) == SIGNED


def test_a_part_of_a_name_that_everyone_writes_counts_only_in_the_whole():
    rows = [(author, "At the White House.") for author in ("Ben White", ANYONE)]
    whole = ("Ben White", "By Ben White.")
    assert found([*rows, whole]) == [whole]


def test_every_label_counts_but_not_across_documents():
    texts = pl.DataFrame(
        {
            "doc": [7, 8, 9],
            "author": "site",
            "labels": [["site", "May Long"]] * 3,
            "text": ["By May Long.", "may", "Long ago"],
        }
    )
    assert signed(sql.connect(threads=1), texts, ORDINARY).to_list() == [7]


def test_no_texts_no_names_and_no_ordinary_words():
    assert found([]) == found([("12", "")]) == []
    texts = pl.DataFrame({"doc": 0, "author": "Ames", "labels": [["Ames"]], "text": "Ames"})
    assert signed(sql.connect(threads=1), texts, []).to_list() == [0]
