import numpy as np
import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.training.data.dataset import ArmFiles
from blackgram.training.data.texts import Texts
from blackgram.training.encoders import habits
from blackgram.training.encoders.features import code_units
from blackgram.training.models.trained import TrainedModel
from support.models import styled_corpus, trained_folder


def habits_of(*texts):
    function_words = habits.count_words([code_units("she to the said")]).indices
    return habits.count_habits([code_units(text) for text in texts], function_words)


def are_alike(one, other):
    counts = habits_of(one, other)
    return (counts[0] != counts[1]).nnz == 0


def test_habits_are_blind_to_content_words_and_to_quotations():
    assert are_alike("She walked to Paris, slowly.", "She rushed to Tokyo, gladly.")
    assert are_alike('She said "go home now".', 'She said "the end; of it all!".')
    assert not are_alike("She walked to Paris, slowly.", "She walked to Paris; slowly.")
    assert not are_alike("She walked to Paris.", "She walked the Paris.")
    assert not are_alike('She said "go, to the end.', 'She said "go; to the end.')


def test_rates_are_the_logarithms_at_unit_length():
    counts = habits_of("She said, to the end, no.", "To Paris!", "")
    columns = np.random.default_rng(0).permutation(np.unique(counts.indices))[:30]
    logs = np.log1p(counts[:, columns].toarray())
    wanted = logs / np.linalg.norm(logs, axis=1, keepdims=True).clip(min=1e-9)
    np.testing.assert_allclose(habits.rates(counts, columns), wanted, atol=1e-6)


@pytest.mark.parametrize("encoder", ["bag", "style", "sna-small"])
def test_a_new_model_reads_one_typography(folders, encoder):
    texts = Texts(['"We don\'t," so - the road.', "“We\ndon’t,”  so—the ro\u00adad."])
    np.testing.assert_allclose(*TrainedModel.load(folders(encoder)).embed(texts), atol=1e-5)


def test_a_model_may_keep_typography(tmp_path):
    model = TrainedModel.load(trained_folder(tmp_path, steps=2, keep_typography=True))
    assert not np.allclose(*model.embed(Texts(["We don't.", "We don’t."])), atol=1e-3)


def test_sources_reach_the_trainer_from_the_database_and_from_a_file(db, tmp_path):
    corpus = styled_corpus().with_columns(site=pl.col("work").str.tail(1))
    db.ingest(corpus, corpus="sites")
    (prepared,) = db.prepare(tmp_path / "arms", arm="raw", corpus="sites")
    corpus.write_parquet(exported := tmp_path / "sites.parquet")
    found = []
    for path in (prepared, exported):
        files = ArmFiles(ArmFiles.find(path, None).origin, [path], [path], "site")
        (rows,) = files.read([path], tokens=False)
        found.append(dict(zip(rows.texts.strings, rows.sources, strict=True)))
    assert found[0] == found[1] and len(set(found[0].values())) == 3


def test_a_source_column_must_exist_and_be_used(db):
    with pytest.raises(BlackgramError, match="column site"):
        db.train("m", encoder="style", source_column="site")
    with pytest.raises(BlackgramError, match="--encoder style"):
        db.train("m", encoder="bag", source_column="work")


@pytest.mark.parametrize("texts", [["a", "b", "c", "d"], ["1", "2", "?", "!"], ["日本語"] * 4])
def test_the_least_corpus_trains(tmp_path, texts):
    corpus = pl.DataFrame({"doc_id": list("wxyz"), "author": list("aabb"), "text": texts})
    folder = trained_folder(tmp_path, "style", corpus=corpus, steps=2, batch_size=2)
    assert np.isfinite(TrainedModel.load(folder).embed(Texts(["Some text."]))).all()


def test_other_sources_make_another_model(db):
    settings = {"encoder": "style", "arm": "raw", "corpus": "sites", "steps": 1, "batch_size": 4}
    db.ingest(styled_corpus(2, 4).with_columns(source="work"), corpus="sites")
    db.train("m", **settings)
    db.ingest(styled_corpus(2, 4).with_columns(source="author"), corpus="sites", replace=True)
    with pytest.raises(BlackgramError, match="other data"):
        db.train("m", **settings)
