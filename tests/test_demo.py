import polars as pl

from blackgram import Database
from blackgram.commands.demo import CLEAN_RUN, MODEL, UNSEEN
from blackgram.data import demo
from blackgram.settings.encoders import BASELINES
from support.cli import blackgram


def test_what_the_demo_is_tried_on_is_held_out():
    reference, unseen = demo.reference_and_unseen()
    assert unseen.height and not set(reference["author"]) & set(unseen["author"])
    known, questioned = demo.known_and_questioned()
    assert questioned["doc_id"].item() not in known["doc_id"]
    assert questioned["author"].item() in known["author"]


def test_the_demo_fits_a_screen_shows_what_it_stored_and_can_be_repeated(monkeypatch, tmp_path):
    recent = demo.addresses().filter(pl.col("year") > 1977)
    monkeypatch.setattr(demo, "addresses", lambda: recent)
    monkeypatch.setattr(demo, "OPENING_CHARACTERS", 4000)
    monkeypatch.setattr("blackgram.commands.demo.STEPS", 2)
    monkeypatch.setattr("blackgram.commands.demo.BATCH_SIZE", 16)
    db = Database(tmp_path / "demo.duckdb")
    outcome = blackgram("demo", "--db", db.path)
    assert (outcome.code, outcome.stderr) == (0, "")
    lines = outcome.stdout.splitlines()
    assert len(lines) <= 50 and all(len(line) <= 100 for line in lines if "--db" not in line)
    shown = " ".join(outcome.stdout.split())
    assert "American Presidency Project" in shown

    query = outcome.stdout[outcome.stdout.index("select ") : outcome.stdout.index(";")]
    ngrams = db.sql(query).rows()
    assert ngrams and all(" ".join(row) in shown for row in ngrams)

    run = db.filter("presidents", name=CLEAN_RUN)
    assert run.is_held_out and f"president {run.leak_before:.0%} {run.leak_after:.0%}" in shown

    scores = "select model, value from evaluations where corpus = $corpus and metric = 'simrank'"
    simranks = dict(db.sql(scores, {"corpus": UNSEEN}).rows())
    assert f"style, after only 2 steps {simranks[MODEL]:.2f}" in shown
    assert all(f"{name}, untrained {simranks[name]:.2f}" in shown for name in BASELINES)
    assert "It was Barack Obama." in shown and "(chance 20%)" in shown

    assert blackgram("demo", "--db", db.path).stdout == outcome.stdout
