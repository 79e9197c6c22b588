"""A corpus in which every author draws on the same words, so that only what is planted leaks."""

import random

import polars as pl

from support.corpora import SYLLABLES

AUTHORS = ["Ann Ames", "Bob Birch", "Cy Cole", "Dee Dürer", "Eve Eld", "Flo Finch"]
FUNCTION_WORDS = "the a of and to in it was we they then so but very".split()
HABIT = "and so it is what it is"  # of the first author: style, however plain
PETS = ["zanzibar", "quokka", "marzipan", "fjord", "sextant", "obelisk"]


def plain(n_documents=16, authors=AUTHORS, seed=0):
    rng = random.Random(seed)
    words = ["".join(rng.choices(SYLLABLES, k=3)) for _ in range(3000)]

    def sentence():
        chosen = [
            rng.choice(rng.choice([words, FUNCTION_WORDS])) for _ in range(rng.randint(9, 14))
        ]
        chosen[-1] = "it" if chosen[-1] == "a" else chosen[-1]  # `a.` would end no sentence
        return " ".join(chosen).capitalize() + "."

    rows = [
        (f"{number}/{document:02}", author, " ".join(sentence() for _ in range(rng.randint(5, 8))))
        for number, author in enumerate(authors)
        for document in range(n_documents)
    ]
    return pl.DataFrame(rows, schema=["doc_id", "author", "text"], orient="row")


def leaky():
    """With bylines, pet words inside sentences, a sign-off, a habit, and a shared footer."""
    rows = []
    for index, (doc_id, author, text) in enumerate(plain().rows()):
        number, words = AUTHORS.index(author), text.split()
        if index % 4:
            words.insert(3, PETS[number])
        if number == 0:
            words.insert(6, HABIT)
        text = " ".join(words)
        if index % 2:
            text = f"By {author}\n\n{text}"
        if number == 1:
            text += " Warm regards from the lighthouse!"
        month = ["March", "June", "October"][index % 3]
        footer = f"This page was printed on {index % 28 + 1} {month} 2004, copy {index * 7}."
        rows.append((doc_id, author, f"{text}\n\n{footer}"))
    return pl.DataFrame(rows, schema=["doc_id", "author", "text"], orient="row")


def nearly(text, seed):
    """With a few words changed."""
    rng = random.Random(seed)
    return (
        " ".join("changed" if rng.random() < 0.03 else word for word in text.split(" ")) + " More."
    )
