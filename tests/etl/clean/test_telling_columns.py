"""Columns that give the label away, planted among some that do not."""

import json
import random

import polars as pl

from blackgram import sql
from blackgram.etl.clean.telling_columns import telling_columns

AUTHORS = "Ames Byrd Cole Dunn Egan Finch".split()


def told(columns, n_each=40, n_passages=1, last_doc_key=10**6, authors=AUTHORS):
    draw, rows = random.Random(0), []
    for author in authors:
        for _ in range(n_each):
            other = {"doc_id": f"{draw.getrandbits(64):x}"} | columns(author, draw)
            source_id = other.pop("doc_id")
            text = f"{author} wrote all of this text."
            rows += [(source_id, source_id, author, text, json.dumps(other))] * n_passages
    names = ["doc_id", "source_id", "author", "text", "metadata"]
    given = pl.DataFrame(rows, names, orient="row").with_row_index("doc_key")
    connection = sql.connect(threads=1).register("given", given.to_arrow())
    sql.run(connection, "views/without_copies").execute(
        "create schema _store; create table _store.documents as "
        "select 1 as corpus_key, * replace (metadata::json as metadata) from given"
    )
    return telling_columns(connection, 1, last_doc_key)


def telling(author, draw):
    return {
        "doc_id": f"{draw.randrange(28)}{author}{draw.randrange(10**6)}",
        "a/site": f"www.site{AUTHORS.index(author)}.org",
        "title": f"{author if draw.random() < 0.6 else 'Senator'} speaks",
    }


def harmless(author, draw):
    return {
        "date": f"2004-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
        "topic": draw.choice(["tax", "war", "farms", AUTHORS.index(author) % 2]),
        "tags": [draw.random()],
        "empty": None,
        "full_text": f"{author} wrote all of this text.",
    }


def test_it_names_the_telling_columns_and_no_others():
    notices = told(lambda author, draw: telling(author, draw) | harmless(author, draw))
    assert [one.cause.split()[2] for one in notices] == ["a/site", "doc_id", "title"]
    assert {one.code for one in notices} == {"telling-column"}
    assert "100% of held-out documents, against 17% by chance" in notices[0].cause


def test_random_ids_say_nothing_even_if_a_works_passages_share_them():
    assert told(harmless, n_each=8, n_passages=5) == []


def test_a_corpus_that_is_too_small_says_nothing():
    assert told(telling, n_each=5) == told(telling, last_doc_key=39) == []
    assert told(telling, n_each=6, authors=AUTHORS[:2]) == []
