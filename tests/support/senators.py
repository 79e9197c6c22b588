"""A small corpus of press releases whose black n-grams are known, for the audit's tests."""

import random

import polars as pl

STATES = {"Ames": "North Dakota", "Boyd": "Montana", "Cruz": "Maine", "Dunn": "Ohio"}
OVERRIDES = [
    {"action": "remove", "ngram": "Contact:", "note": "press office"},
    {"action": "keep", "ngram": "Montana", "match": "overlap"},
    {"action": "keep", "doc_id": "Ames-0-0", "position": 1},
    {"action": "remove", "doc_id": "Ames-0-0", "position": 2},
]
HOSTILE = "=1 </script><img src=x onerror=alert(1)> [bold]'\"[/] \x1b[2J $x^$ {{7*7}} &amp; 🙂"
_WORDS = "the bill will help farmers and schools in every town with new funds for roads this year"


def releases(n_documents=8, seed=0):
    """Each has a sentence on the state, a quotation, five of shared words, and a contact line."""
    rng, words, rows = random.Random(seed), _WORDS.split(), []
    for author, state in STATES.items():
        for number in range(n_documents):
            plain = [" ".join(rng.sample(words, 6)) for _ in range(7)]
            lines = [
                f"{plain[0].capitalize()} of {state} {rng.choice(words)}.",
                f"{plain[1].capitalize()}, said {author}.",
                *(f"{line.capitalize()}." for line in plain[2:]),
                f"Contact: {rng.randrange(10**6)}",
            ]
            rows.append((f"{author}-{seed}-{number}", author, "\n".join(lines), 2000 + number))
    return pl.DataFrame(rows, schema=["doc_id", "author", "text", "year"], orient="row")
