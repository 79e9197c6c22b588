"""What `audit --doc` finds, and how a table is laid out."""

import pytest

from blackgram import Database
from support.cli import blackgram
from support.corpora import generated


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    made = Database(tmp_path_factory.mktemp("lookups") / "db.duckdb")
    made.run(generated(n_authors=6, n_documents=(16, 20)), selector="tfidf")
    return made


@pytest.mark.parametrize(
    ("first", "lines"),
    [
        ("'日本'", ["日本    1", "", "c      22"]),
        ("'a' || chr(10) || 'b'", ["a       1", "b", "", "c      22"]),
    ],
)
def test_a_tables_cells_stay_in_their_rows(db, first, lines):
    query = f"from (values ({first}, 1), (null, null), ('c', 22)) as cells(text, n)"
    printed = blackgram("sql", query, "--db", db.path).stdout.splitlines()
    assert [line.rstrip() for line in printed] == ["text    n", "─" * 9, *lines]


@pytest.mark.parametrize(
    ("settings", "verdict"), [({}, "masked"), ({"selector": "evidence"}, "removed")]
)
def test_an_idle_override_changes_nothing_in_a_documents_audit(db, settings, verdict):
    plain = db.filter(**settings).name
    idle = db.filter(**settings, overrides=[{"action": "remove", "ngram": "xyzzy"}]).name
    doc_id = db.sql(f"select min(doc_id) from {verdict}_sentences").item()
    found, expected = (db.audit_document(doc_id, run=run).sentences for run in (plain, idle))
    assert found["spans"].list.len().sum() and found.equals(expected)
