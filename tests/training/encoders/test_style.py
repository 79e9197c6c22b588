import numpy as np
import polars as pl
import pytest
from scipy import linalg
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from blackgram import BlackgramError
from blackgram.training.data.dataset import ArmFiles
from blackgram.training.data.texts import Texts
from blackgram.training.encoders import habits, style_plus
from blackgram.training.encoders.features import code_units
from blackgram.training.evaluation.metrics import simrank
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


def test_the_heads_directions_are_fishers(monkeypatch):
    monkeypatch.setattr(style_plus, "RIDGE", 1e-6)
    rng, authors = np.random.default_rng(0), np.arange(300) % 4
    states = (
        (rng.normal(size=(4, 8))[authors] + rng.normal(size=(300, 8))) @ rng.random((8, 8))
    ).astype("f")
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(states, authors).scalings_[:, :3]
    ours = style_plus.discriminants(states, authors, authors * 0, 200)
    assert ours.shape == (8, 3) and linalg.subspace_angles(ours, theirs).max() < 0.01
    sources = np.r_[authors * 0, authors * 0 + 1]  # which only shift the states
    both = style_plus.discriminants(
        np.r_[states, states + 9], np.r_[authors, authors + 4], sources, 3
    )
    assert linalg.subspace_angles(both, theirs).max() < 0.01


def test_the_frozen_models_head_tells_new_authors_apart_in_any_company(folders):
    model, rows = TrainedModel.load(folders("style-plus")), styled_corpus(4, 8, prefix="new")
    texts = [" ".join(rows["text"][n : n + 4]) for n in range(0, 32, 4)]
    heads = model.embed(Texts(texts))[:, -style_plus.N_DISCRIMINANTS :]
    assert simrank(heads, np.arange(8) // 2) > 0.9
    alone = model.embed(Texts(texts[:1]))[0, -style_plus.N_DISCRIMINANTS :]
    np.testing.assert_allclose(alone, heads[0], atol=0.01)


def test_among_texts_a_new_model_is_centred_and_a_saved_one_is_as_it_was(folders):
    model = TrainedModel.load(folders("style"))
    texts = Texts([*styled_corpus(4, 5, prefix="new")["text"], " "])
    fitted = model.fitted(texts)
    vectors = fitted.embed(texts)
    assert abs(np.triu(vectors @ vectors.T, 1).sum() / 190 + 1 / 19) < 0.03  # their mean is at 0
    assert not vectors[-1].any()
    np.testing.assert_allclose(fitted.embed(Texts(texts.strings[:2])), vectors[:2], atol=1e-5)
    assert model.fitted(Texts(texts.strings[:3])) is model
    del model.encoder.config["adapts"]
    assert model.fitted(texts) is model
