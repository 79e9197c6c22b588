"""The array routines, against plain Python on seeded random input."""

import random
import re

import numpy as np
import polars as pl

from blackgram.etl.clean.chunks import Chunks
from blackgram.etl.text.arrays import among
from blackgram.etl.text.numbered import Numbered
from blackgram.etl.text.phrases import keys_at, phrase_keys


def texts(seed):
    rng = random.Random(seed)
    parts = ["ab", "Ab", "é", "здра", "𝒜", " ", " ", "\n", "\u00a0", "\u2003", ".", "-"]
    return ["".join(rng.choices(parts, k=rng.randrange(12))) for _ in range(300)]


def test_numbered_words_are_those_of_each_text():
    words = Numbered.of(pl.Series(written := texts(0)))
    vocabulary, codes = words.vocabulary([])
    found = list(zip(words.owners, vocabulary["word"].gather(codes[words.rows]), strict=True))
    assert found == [
        (n, w) for n, one in enumerate(written) for w in re.findall(r"\w+", one.lower())
    ]


def test_a_place_without_spaces_finds_its_character():
    written = texts(1)
    cases = [
        (row, place, found.start())
        for row, text in enumerate(written)
        for place, found in enumerate(re.finditer(r"\S", text))
    ]
    rows, places, offsets = np.array(cases).T
    assert Chunks.of_text(pl.Series(written)).offset(rows, places).tolist() == offsets.tolist()


def test_a_phrase_has_one_key_and_is_found_by_it():
    rng = np.random.default_rng(0)
    keys = rng.integers(2**64, size=4, dtype=np.uint64)[rng.integers(4, size=500)]
    for n, found, fits in phrase_keys(keys, np.arange(500) // 50, 4):
        starts = np.flatnonzero(fits)
        assert len(starts) == 10 * (51 - n)
        assert keys_at(keys, starts, np.full(len(starts), n)).tolist() == found[fits].tolist()
        wanted = np.r_[found[:2], found[2:9] ^ np.uint64(1)]  # these pass the sieve, and no more
        assert among(found, wanted).tolist() == np.flatnonzero(np.isin(found, wanted)).tolist()
    assert len(among(keys, keys[:0])) == 0
