"""docs/tables.md against the catalogue, and the cookbook's queries against known answers."""

import re

import polars as pl
import pytest

from blackgram import Database
from support.senators import OVERRIDES, releases
from support.tables_page import HEADING, PAGE, as_markdown

COOKBOOK = PAGE.with_name("cookbook.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"(?ms)^## ([^\n]*)\n(?:(?!^## ).)*?^```sql\n(.*?)^```", COOKBOOK))
OUR_NAMES = {"yours": "of maine", "author-0": "Cruz", "topic": "year"}
# Of each recipe on the database below: a column, and its first value.
ANSWERS = {
    "Why did this sentence go?": ("author", "Cruz"),
    "Each author's three most revealing n-grams": ("author", "Ames"),
    "Who lost most?": ("author", "Ames"),
    "Boilerplate that the filter kept": ("text", "All rights reserved."),
    "N-grams that are black for several authors": ("ngram", "contact :"),
    "Who else uses an author's black n-grams?": ("own_uses", 8),
    "The next sentences to go": ("author", "Cruz"),
    "Are the removed sentences longer?": ("verdict", "kept"),
    "Removal by one of your own columns": ("value", "2000"),
    "What did the overrides change?": ("note", "press office"),
    "Compare the runs": ("name", "plain"),
}


@pytest.fixture(scope="module")
def with_footers(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("cookbook") / "db.duckdb")
    db.run(
        releases().with_columns(pl.col("text") + "\nAll rights reserved."), ratio=0.2, name="plain"
    )
    db.filter(ratio=0.2, overrides=OVERRIDES)
    return db


def test_the_docs_list_every_table_as_the_catalogue_has_it(senate):
    schema = senate.schema()
    views = senate.sql("from duckdb_views() where not internal and schema_name = 'main'")
    of_every_run = set(schema.filter("per_run")["table"] + "_by_run")
    assert {*schema["table"], *of_every_run, "_blackgram_home"} == set(views["view_name"])
    assert schema.null_count().row(0) == (0,) * schema.width
    documented = PAGE.read_text(encoding="utf-8").partition(HEADING)[2]
    assert documented == as_markdown(schema), "run: .venv/bin/python tests/support/tables_page.py"


@pytest.mark.parametrize("title", sorted(RECIPES.keys() | ANSWERS.keys()))
def test_a_recipe(with_footers, title):
    rows = with_footers.sql(
        re.sub("|".join(OUR_NAMES), lambda name: OUR_NAMES[name[0]], RECIPES[title])
    )
    column, value = ANSWERS[title]
    assert rows[column][0] == value
