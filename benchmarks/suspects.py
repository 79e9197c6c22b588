"""`verify` on hard cases: one beat, one prompt, other lengths, other topics, and PAN's problems.

python benchmarks/suspects.py CORPORA          the figures of docs/verification.md
python benchmarks/suspects.py CORPORA --tune   the same cases, with the halves exchanged

One half of a corpus's authors is asked about, and the other half calibrates.
"""

import sys
import tempfile
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import polars as pl
from halves import NTH, excerpts, half
from scipy import sparse, special
from sklearn.feature_extraction.text import TfidfVectorizer

from blackgram import Database
from blackgram.answers.verify.calibration import FEWEST_AUTHORS
from blackgram.commands.output import print_rows

N_PAIRS = 80  # every other one is by one author
MIXED = (1000, 3000, 9000, 25_000)
DATABASE = Database("none.duckdb")


def pairs_of(rows, rng, may_differ=None, is_hard=True):
    """One author's texts differ in topic, and `may_differ` marks the pairs by two to draw from."""
    authors, topics = (rows[one].rank("dense").to_numpy() for one in ("author", "topic"))
    is_same, on_one_topic = authors[:, None] == authors, topics[:, None] == topics
    kinds = ~is_same & (on_one_topic if may_differ is None else may_differ), is_same & ~on_one_topic
    places = [rng.permutation(np.argwhere(np.triu(kind)))[: N_PAIRS // 2] for kind in kinds]
    return [
        {"id": f"{same}{n}", "pair": rows["text"].gather(pair).to_list(), "same": bool(same)}
        for same, own in enumerate(places)
        for n, pair in enumerate(own)
    ]


def on_one_beat(rows):
    """Each author with the colleague whose words are nearest."""
    texts = rows.group_by("author", maintain_order=True).agg(pl.col("text").str.join(" "))
    vectors = TfidfVectorizer(max_df=0.9).fit_transform(texts["text"])
    nearest = ((vectors @ vectors.T).toarray() - np.eye(texts.height)).argmax(1)
    own = rows["author"].rle_id().to_numpy()
    return (nearest[own][:, None] == own) | (own[:, None] == nearest[own])


def cases(corpora, is_test):
    """Each with its name, its pairs and the texts to calibrate on."""
    rng = np.random.default_rng(0)

    def halves(name):
        return (half(corpora, name, one).sort("author", "doc_id") for one in (is_test, not is_test))

    asked, others = halves("reuters")
    yield "one beat", pairs_of(asked, rng, on_one_beat(asked)), others
    asked, others = halves("essays")
    kinds, others = asked["kind"].to_numpy(), others.filter(kind="own")
    prompted = pairs_of(asked, rng, (kinds[:, None] == kinds) & (kinds != "own"))
    own = pairs_of(asked.filter(kind="own"), rng, True)
    yield "one prompt", prompted[: N_PAIRS // 2] + own[N_PAIRS // 2 :], others
    yield "essays", own, others
    for name in ("reddit", "news"):
        asked, others = halves(name)
        yield f"{name} across topics", pairs_of(asked, rng), others
    yield "news, calibrated on essays", pairs_of(asked, rng), list(halves("essays"))[1]
    asked, others = halves("blogs")
    yield "blogs", pairs_of(asked.filter(NTH < 20), rng, True), others
    asked, others = halves("novels")
    for own, theirs in ([3000], [25_000]), ([25_000], [25_000]), ([25_000], [3000]), (MIXED, MIXED):
        name = f"novels of {own}, calibrated on {theirs}".replace(str(MIXED), "mixed lengths")
        pairs = pairs_of(excerpts(asked, own, 2, rng), rng, True)
        yield name, pairs, excerpts(others, theirs, 1, rng)


def pan_folds(corpora):
    """Two folds of each set, where the problems that share a text stay together if they can."""
    problems = pl.read_parquet(corpora / "pan-verification.parquet")
    for (name,), rows in problems.group_by("set", maintain_order=True):
        rows = rows.with_columns(texts=pl.concat_list("known", "unknown"))
        own = linked(rows.filter("same"))
        fold_of = dict(own.select("text", pl.col("author").rank("dense") % 2).iter_rows())
        folds = [fold_of.get(one["unknown"], n // 2 % 2) for n, one in enumerate(rows.to_dicts())]
        for fold in (0, 1):
            asked = rows.filter(np.array(folds) == fold)
            others = own.filter(~pl.col("text").is_in(asked["texts"].explode().implode()))
            yield name, asked, others


def linked(problems):
    """author and text, where same-author problems that share a text have one author."""
    rows = problems.select(author=pl.int_range(pl.len()), text="texts").explode("text")
    links = rows.select("author", first=pl.min("author").over("text")).to_numpy().T
    graph = sparse.coo_matrix((np.ones(rows.height), tuple(links)), (problems.height,) * 2)
    authors = sparse.csgraph.connected_components(graph, directed=False)[1][links[0]]
    return rows.with_columns(author=authors.astype(str)).unique(maintain_order=True)


def measured(pairs, others):
    others = None if others is None else others.select("author", "text")
    found = DATABASE.verify(pairs=pairs, truth=pairs, calibrate_on=others)
    logs = special.logit(found.rows["value"].to_numpy())
    is_misleading = np.where([one["same"] for one in pairs], -logs, logs) >= np.log(10) - 1e-9
    return {"misleading": is_misleading.sum(), "auc": found.scores.auc, "cllr": found.scores.cllr}


def hard_cases(corpora, is_test):
    for name, pairs, others in cases(corpora, is_test):
        yield {"case": name, "calibrated": True, **measured(pairs, others)}
        if "calibrated on" not in name:
            yield {"case": name, "calibrated": False, **measured(pairs, None)}


def solved(problems, others):
    with tempfile.TemporaryDirectory() as folder:
        for one in problems.iter_rows(named=True):
            names = [f"known{n:02}.txt" for n in range(len(one["known"]))]
            (problem := Path(folder, one["id"])).mkdir()
            for name, text in zip([*names, "unknown.txt"], one["texts"], strict=True):
                (problem / name).write_text(text)
        return DATABASE.verify(pan=folder, calibrate_on=others).rows


def pan(corpora):
    """A set of too few authors for two folds is answered without calibration alone."""
    for name, folds in groupby(pan_folds(corpora), itemgetter(0)):
        _, asked, others = zip(*folds, strict=True)
        every = pl.concat(asked)
        answers = {False: solved(every, None)}
        if min(one["author"].n_unique() for one in others) >= FEWEST_AUTHORS:
            answers[True] = pl.concat(map(solved, asked, others))
        for is_calibrated, rows in answers.items():
            found = DATABASE.score_answers(rows, every.select("id", "same"))
            figures = {"auc": found.auc, "auc_x_c1": found.auc * found.c_at_1, "cllr": found.cllr}
            yield {"set": name, "calibrated": is_calibrated, **figures}


if __name__ == "__main__":
    print_rows(pl.DataFrame(list(hard_cases(Path(sys.argv[1]), "--tune" not in sys.argv))))
    print_rows(pl.DataFrame(list(pan(Path(sys.argv[1])))))
