import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackgram.etl.readers import limits, streams
from blackgram.etl.readers import records as json_reader
from support.sources import ROWS, batches, jsonl_text, other_columns, read, records, refusal, save

CLEAN = jsonl_text(records())
AS_SAVED = {
    "clean": CLEAN,
    "unescaped": jsonl_text(records(), ensure_ascii=False),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n  \n"),
    "no last line break": CLEAN.rstrip(),
    "indented": jsonl_text(records(), indent=2),
    "array": json.dumps(records()),
    "indented array": json.dumps(records(), indent=1),
    "trailing comma": json.dumps(records())[:-1] + ",]",
    "wrapped": json.dumps({"version": 2, "data": records()}),
    "pandas' default": pd.DataFrame(records()).to_json(),
    "lists": json.dumps(pd.DataFrame(records()).to_dict("list")),
    "keys in another case": jsonl_text(records(header=("Doc ID", "AUTHOR", "Text"))),
    "keys in another order": jsonl_text(dict(reversed(one.items())) for one in records()),
}


@pytest.mark.parametrize("suffix", [".jsonl", ".json"])
@pytest.mark.parametrize("variant", AS_SAVED)
def test_json_as_saved_gives_the_clean_documents(tmp_path, variant, suffix):
    assert read(save(tmp_path / f"posts{suffix}", AS_SAVED[variant])) == ROWS


def test_where_the_reading_pauses_changes_nothing(tmp_path, monkeypatch):
    objects = [one | {"n": -1.5e-3, "flags": [True, False, None]} for one in records()]
    path = save(tmp_path / "a.json", json.dumps(objects))
    for size in range(1, 120):
        monkeypatch.setattr(streams, "PIECE_CHARS", size + 1)
        monkeypatch.setattr(json_reader, "PIECE_CHARS", size)
        assert read(path) == ROWS


def test_authors_and_ids_are_text_as_written(tmp_path):
    written = ["7", "1.10", "1.1", "1e5", "12345678901234567890123", "true"]
    lines = [f'{{"id": {one}, "author": {one}, "text": {one}}}\n' for one in [*written, '"007"']]
    found = read(save(tmp_path / "a.jsonl", "".join(lines)))
    assert found == [(one, one, one) for one in [*written, "007"]]


def test_null_nan_and_missing_are_passed_on_as_null(tmp_path):
    text = '{"author": null, "text": "A"}\n{"author": NaN, "text": "B"}\n{"author": "ann"}'
    found = read(save(tmp_path / "a.jsonl", text))
    assert found == [(None, None, "A"), (None, None, "B"), (None, "ann", None)]


def test_half_an_emoji_becomes_the_replacement_character(tmp_path):
    half = "\ud83d"
    record = {"author": half, "text": f"😀 cut {half}", half: [half], "path": "\\ud83d"}
    path = save(tmp_path / "a.jsonl", jsonl_text([record]))
    assert read(path) == [(None, "\ufffd", "😀 cut \ufffd")]
    assert other_columns(path) == {"\ufffd": ['["\ufffd"]'], "path": ["\\ud83d"]}


def test_other_columns_keep_their_types_unless_mixed(tmp_path):
    others = {
        "year": [2004, None],
        "score": [1, 2.5],
        "tags": [["a"], []],
        "place": [{"city": "Oslo"}, None],
        "mixed": [1, "one"],
        "empty": [{}, {}],
    }
    objects = [{"author": "a", "text": "t"} | {k: v[n] for k, v in others.items()} for n in (0, 1)]
    found = other_columns(save(tmp_path / "a.jsonl", jsonl_text(objects)))
    assert found == others | {"mixed": ["1", "one"], "empty": ["{}", "{}"]}


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a\ud83d", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("aA\0", max_size=1), inner),
    max_leaves=6,
)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(ANY_JSON, min_size=4, max_size=4), min_size=1, max_size=3))
def test_no_value_in_another_column_disturbs_the_documents(tmp_path_factory, rows):
    objects = [{"author": "ann", "text": "Hi."} | dict(enumerate(row)) for row in rows]
    path = save(tmp_path_factory.getbasetemp() / "any.jsonl", jsonl_text(objects))
    assert read(path, where="author = 'ann'") == [(None, "ann", "Hi.")] * len(rows)


def test_a_key_that_first_appears_in_a_later_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1)
    first = {"author": "ann", "text": "A"}
    path = save(tmp_path / "a.jsonl", jsonl_text([first, first | {"id": 1, "late": 2}, first]))
    assert [batch.documents["doc_id"][0] for batch in batches(path)] == [None, "1", None]
    assert batches(path)[1].other_columns.to_dicts() == [{"late": 2}]


def test_columns_with_a_gap(tmp_path):
    columns = '{"author": {"0": "ann", "1": "bob"}, "text": {"1": "Hi."}}'
    assert read(save(tmp_path / "a.json", columns)) == [(None, "ann", None), (None, "bob", "Hi.")]


def test_a_nested_author_is_named_by_its_path(tmp_path):
    path = save(tmp_path / "a.jsonl", jsonl_text([{"user": {"name": "ann"}, "text": "Hi."}]))
    assert read(path) == read(path, author_column="user.name")
    assert read(path, author_column="user.name") == [(None, "ann", "Hi.")]


def test_posts_listed_under_their_author(tmp_path):
    author = {"author": "ann", "posts": [{"text": "A"}, {"text": "B"}]}
    path = save(tmp_path / "a.json", json.dumps([author]))
    assert read(path) == [(None, "ann", "A"), (None, "ann", "B")]


def test_a_post_with_comments_is_the_document_itself(tmp_path):
    post = {"author": "ann", "text": "A", "comments": [{"author": "bob", "text": "B"}]}
    assert read(save(tmp_path / "a.jsonl", jsonl_text([post]))) == [(None, "ann", "A")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + '{"author": "ann" "text": "x"}\n' + CLEAN, "Line 5 of"),
        (CLEAN + '{"author": "ann", "text": "cut sh', "Line 5 of"),
        ("[\n" + ",\n".join(CLEAN.splitlines()), "brackets do not match"),
        ("// exported today\n" + CLEAN, "where a JSON object should start"),
        ('["one", "two"]', "where a JSON object should start"),
        ('{"author": "a", "text": ["one", "two"]}', "lists or objects"),
        ('{"author": "a", "text": "t", "n": ' + "1" * 5000 + "}", "digits"),
        ("", "is empty"),
        ("[]", "is empty"),
    ],
    ids=range(9),
)
def test_broken_json_is_refused_with_its_cause(tmp_path, text, cause):
    assert cause in refusal(save(tmp_path / "a.json", text))
