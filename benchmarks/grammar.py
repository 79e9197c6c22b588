"""The grammar model beside the lambdag package, in its scores and its time.

pip install lambdag
python benchmarks/grammar.py reuters-c50.parquet

Both get the same masked sentences, order, discount and number of reference models, and score one
direction of each pair.
"""

import sys
import time

import numpy as np
import polars as pl
from lambdag import LambdaGMethod
from sklearn.metrics import roc_auc_score

from blackgram.answers.style.grammar import N_REFERENCES, ORDER, Grammars
from blackgram.answers.style.masks import Masks, tokens_of

N_PAIRS, N_CROWD = 100, 200


def ours(tokens, n_symbols):
    """The rows are the crowd's, and then each pair's known and unknown text."""
    rows = tokens["row"].to_numpy()
    grammars = Grammars(tokens["masked"].to_numpy(), tokens["sentence"].to_numpy(), n_symbols)
    own = [np.flatnonzero(rows == N_CROWD + 2 * pair) for pair in range(N_PAIRS)]
    sizes = np.repeat(list(map(len, own)), N_REFERENCES)
    models = grammars.models(own + grammars.drawn(np.flatnonzero(rows < N_CROWD), sizes))
    asked = grammars.counts(rows, np.ones(len(rows)), rows.max() + 1)[N_CROWD + 1 :: 2]
    logs, pairs = (asked @ models.T).toarray(), np.arange(N_PAIRS)
    references = logs[:, N_PAIRS:].reshape(N_PAIRS, N_PAIRS, -1)[pairs, pairs].mean(1)
    return (logs[pairs, pairs] - references) / np.sqrt(np.bincount(rows)[N_CROWD + 1 :: 2])


def theirs(texts):
    method = LambdaGMethod("tokens", ORDER, "kneser_ney", False, True, N_REFERENCES, random_seed=0)
    pairs = list(zip(texts[N_CROWD::2], texts[N_CROWD + 1 :: 2], strict=True))
    problems = [(known, "known", unknown, "unknown") for known, unknown in pairs]
    scores = method.lambdag(problems, {"crowd": texts[:N_CROWD]})
    return scores * np.log(10) / np.sqrt([len(unknown.split()) for _, unknown in pairs])


if __name__ == "__main__":
    rows = pl.read_parquet(sys.argv[1]).sample(fraction=1, shuffle=True, seed=0)
    shelves = rows.group_by("author", maintain_order=True).agg("text")["text"].to_list()
    strings = [text for shelf in shelves[25:] for text in shelf[: N_CROWD // 25]]
    for pair in range(N_PAIRS):  # every other one is by one author
        strings += [shelves[pair % 25][pair // 25], shelves[(pair + pair % 2) % 25][9 + pair // 25]]
    masks = Masks.of(tokens_of(strings[:N_CROWD]))
    tokens = masks.read(tokens_of(strings))
    joined = pl.col("masked").cast(pl.String).str.join(" ")
    sentences = tokens.group_by("row", "sentence", maintain_order=True).agg(joined)
    texts = sentences.group_by("row", maintain_order=True).agg(pl.col("masked").str.join("\n"))
    found = []
    for method, given in (
        (ours, (tokens, len(masks.symbols))),
        (theirs, (texts["masked"].to_list(),)),
    ):
        started = time.process_time()
        found.append(method(*given))
        seconds, auc = (
            time.process_time() - started,
            roc_auc_score(np.arange(N_PAIRS) % 2 == 0, found[-1]),
        )
        print(f"{method.__name__}: {seconds:.2f} s, AUC {auc:.3f}")
    print(f"The scores' correlation is {np.corrcoef(found)[0, 1]:.3f}.")
