import numpy as np
import polars as pl
import pytest

from blackgram.answers.explore.concordance import concordance
from blackgram.answers.style.masks import tokens_of
from blackgram.etl.arms.distortion import Distortion
from blackgram.etl.text.numbered import Numbered
from blackgram.etl.text.phrases import keys_of, phrase_keys, words_in
from blackgram.etl.text.shared_text import without_shared_runs
from blackgram.etl.text.word_counts import N_WORDS, word_batches
from blackgram.training.data.texts import Texts
from blackgram.training.models.baselines import CosineDelta

TEXT = "don't re_run D-Ill. 3rd"
WORDS = ["don", "t", "re", "run", "d", "ill", "3rd"]
ROWS = pl.DataFrame({"doc": 0, "doc_id": "1", "author": "a", "text": TEXT})


def numbered(text):
    words = Numbered.of(pl.Series([text]))
    vocabulary, codes = words.vocabulary([])
    return vocabulary[codes[words.rows]]


def test_the_cleaner_and_the_answers_count_the_same_words():
    assert numbered(TEXT)["word"].to_list() == WORDS
    assert pl.concat(word_batches([TEXT]))["word"].to_list() == WORDS
    assert ROWS.select(N_WORDS).item() == len(WORDS)


@pytest.mark.parametrize("word", WORDS)
def test_the_concordance_finds_each(word):
    assert concordance(ROWS, word).rows.height == 1


def test_a_phrase_has_one_key_written_or_found():
    *_, (_, keys, fits) = phrase_keys(numbered(TEXT)["key"].to_numpy(), np.zeros(7), len(WORDS))
    written = ROWS.select(words_in(pl.col("text"))).to_series()
    assert keys[fits].tolist() == keys_of(written)["key"].to_list()


def test_a_reason_keeps_a_contraction_whole():
    terms = set(tokens_of([TEXT + " don't"])["token"])
    assert "don't" in terms and not terms & {"don", "t", "re_run"}


def test_shared_text_is_cut_into_the_same_words():
    texts = [f"{TEXT} Rain fell all day long.", "DON’T re-run (D, Ill) 3rd We took the old road."]
    rows = pl.DataFrame({"doc": [0, 1], "text": texts, "is_unknown": [False, True]})
    left, _ = without_shared_runs(rows.with_columns(case=0, writer=pl.lit("a"), n_by_writer=2))
    assert left.to_list() == ["Rain fell all day long.", "We took the old road."]


def test_what_stored_work_depends_on_keeps_its_own_cut():
    assert Texts([TEXT], "en").tokens.to_pylist() == [
        ["do", "n't", "re_run", "D", "-", "Ill.", "3rd"]
    ]
    distorted = Distortion.apply(pl.col("text"), {"words": [], "marks": "word"})
    assert ROWS.select(distorted).item() == "*'* *_* *-*. #*"
    assert CosineDelta().fitted(Texts([TEXT])).words == ["3rd", "d", "don", "ill", "re_run", "t"]
