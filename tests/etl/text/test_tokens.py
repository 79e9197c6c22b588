"""Tokens against spaCy's own, and where sentences end."""

import random

import polars as pl
import pytest

from blackgram.data.demo import addresses
from blackgram.etl.text.documents import tokenize
from blackgram.etl.text.sentences import split_sentences
from blackgram.etl.text.tokenizer import blank_tokenizer
from blackgram.settings import resolved
from blackgram.settings.etl import TextSettings


def our_tokens(texts, lang="en"):
    uncut = resolved(TextSettings, {"lang": lang, "sentence_rules": 1})
    sentences = split_sentences(pl.Series(texts), uncut)
    by_text = sentences.explode("tokens").group_by("doc", maintain_order=True).agg("tokens")
    return by_text["tokens"].to_list()


def spacys_tokens(texts, lang="en"):
    return [
        [token.text for token in doc if not token.is_space]
        for doc in blank_tokenizer(lang).pipe(texts)
    ]


def sentences_of(text, **settings):
    return split_sentences(pl.Series([text]), resolved(TextSettings, settings))["text"].to_list()


def test_tokens_equal_spacys_on_the_demos_addresses():
    texts = addresses()["text"].gather_every(20).to_list()
    assert our_tokens(texts) == spacys_tokens(texts)


WORDS = (
    "cat Cat CAT caT cAt house HOUSE House hoUSe a I x Q q qq qqq Qqqq ab Ab AB aB km kg mph GB "
    "com org www http https US USD cannot gonna dont Mr Calif etc s S t ll em am pm o O D P é Éa "
    "naïve C F K 5 12 2004 3.5 1,000 l d qu Straße usw Nr дом Он т г σπίτι Sr XIV iv Capt Fig "
    f"al The {'x' * 62} {'y' * 64}"
).split()
MARKS = [*""".,!?;:'"()[]-/@_*&%$#=+<>~^’“”…—°«»""", "...", "--", "://", "'s", "n't", ":)", ""]


def random_chunks(n, seed):
    rng = random.Random(seed)
    return [
        "".join(rng.choice(rng.choice([WORDS, MARKS])) for _ in range(rng.randint(1, 7)))[:250]
        or "x"
        for _ in range(n)
    ]


@pytest.mark.parametrize("lang", ["en", "de", "es", "ru", "el", "xx"])
def test_every_chunk_has_spacys_tokens(lang):
    rng = random.Random(0)
    chunks = random_chunks(9000 if lang == "en" else 1000, lang)
    chunks += [
        one + rng.choice(MARKS) for one in blank_tokenizer(lang).rules if len(one.split()) == 1
    ]
    differing = [
        (ours, theirs)
        for ours, theirs in zip(our_tokens(chunks, lang), spacys_tokens(chunks, lang), strict=True)
        if ours != theirs
    ]
    assert differing == []


def test_outlines_and_an_overflowing_cache_change_nothing(monkeypatch):
    rng, spaces = random.Random(0), [" ", " ", ". ", ". ", "\n", ".\n\n", "\u0301 ", "\xa0"]
    chunks = [*random_chunks(500, 0), *WORDS * 10]
    texts = pl.Series(
        "".join(rng.choice(chunks) + rng.choice(spaces) for _ in range(30)) for _ in range(100)
    )
    quick = split_sentences(texts, resolved(TextSettings))
    monkeypatch.setattr("blackgram.etl.text.token_stream.outlined", lambda pieces: pieces)
    monkeypatch.setattr("blackgram.etl.text.pieces.MOST_CACHED_TOKENS", 0)
    monkeypatch.setattr("blackgram.etl.text.tokenizer.MOST_CHARS", 0)
    for _ in range(2):
        assert split_sentences(texts, resolved(TextSettings)).equals(quick)


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. |We left! |Why? |Nobody knows",
        '"Oh!" said Emma. |She sat.',
        '"Go away." |He went. |(It was late.) |So late.',
        "Mr. Knightley met Dr. Perry at 3.30 p.m. today.",
        "i came home. |it was dark.",
        "Well... maybe not. |Really?! |Yes.",
        "A title\n\n|The first line.",
        "By Jane Austen\n|The ball began at nine.",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert sentences_of(marked.replace("|", "")) == [one.strip() for one in marked.split("|")]


def test_the_lines_setting_overrules_the_guess():
    text = "One line\nand another\n\nA new paragraph"
    assert len(sentences_of(text, lines="breaks")) == 3
    assert sentences_of(text, lines="wrapped") == ["One line\nand another", "A new paragraph"]


def test_unpunctuated_text_is_cut():
    assert sentences_of("a b c d e f g", max_sentence_tokens=3) == ["a b c", "d e f", "g"]


def test_passages_are_whole_sentences_of_about_the_size_asked_for():
    text = " ".join(f"This is sentence {number}." for number in range(100))
    rows = pl.DataFrame({"doc_id": ["book"], "author": ["ann"], "text": [text]})
    passages, sentences = tokenize(rows, resolved(TextSettings, {"chunk_tokens": 52}))
    assert " ".join(passages["text"]) == text
    assert passages["doc_id"].to_list() == [f"book#{number:04}" for number in range(1, 11)]
    assert set(passages["n_tokens"]) == {50}
    for doc, start, end, written in sentences["doc", "start_char", "end_char", "text"].iter_rows():
        assert passages["text"][doc][start:end] == written
