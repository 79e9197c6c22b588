"""Generated corpora: Zipfian prose in which each author has pet words and a sign-off."""

import random

import polars as pl

SYLLABLES = [consonant + vowel for consonant in "bdfklmprstvz" for vowel in "aeiou"]
SMALL_BUCKETS = {"bucket_tokens": 1500, "bucket_authors": 3}


def generated(seed=0, n_authors=6, n_documents=(8, 20), n_sentences=(2, 12), n_words=400):
    """A frame of doc_id, author, text and topic. The sizes are (least, most) pairs."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 3))) for _ in range(n_words)]
    weights = [1 / rank for rank in range(1, n_words + 1)]
    rows = []
    for number in range(n_authors):
        author, pets = f"author-{number}", rng.sample(words, 5)
        for document in range(rng.randint(*n_documents)):
            sentences = []
            for _ in range(rng.randint(*n_sentences)):
                chosen = rng.choices(words, weights, k=rng.randint(2, 14))
                if rng.random() < 0.2:
                    chosen.insert(rng.randrange(len(chosen)), rng.choice(pets))
                sentences.append(" ".join(chosen).capitalize() + rng.choice("..!?"))
            if rng.random() < 0.4:
                sentences.append(f"Yours, {pets[0].capitalize()}.")
            text = "".join(one + rng.choice([" ", " ", "  ", "\n\n"]) for one in sentences)
            rows.append((f"{author}/{document}", author, text.rstrip(" "), f"topic-{document % 3}"))
    return pl.DataFrame(rows, schema=["doc_id", "author", "text", "topic"], orient="row")
