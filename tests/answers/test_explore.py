from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import numpy as np
import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.answers.explore import exploration, trees
from support.cli import blackgram


def corpus(n_texts=3):
    """Each author has rates of their own for the same forty words."""
    rng, words = np.random.default_rng(0), [f"w{number}" for number in range(40)]
    rates = {author: rng.dirichlet([5] * 40) for author in ("Ann", "Bob", "Cy")}
    rows = [
        (f"{author}-{number}", author, " ".join(rng.choice(words, 2000, p=own)))
        for author, own in rates.items()
        for number in range(n_texts)
    ]
    return pl.DataFrame(rows, ["doc_id", "author", "text"], orient="row")


CORPUS = corpus()


def groups(tree, column):
    """The ids, else the numbers, of the leaves under each inner node, with that node's value."""
    under, found = {}, {}
    for node in tree.iter_rows(named=True):
        own = under.get(node["node"]) or [node.get("doc_id") or node["node"]]
        under.setdefault(node["parent"], []).extend(own)
        if len(own) > 1:
            found[tuple(sorted(own))] = node[column]
    return found


def on_a_line(*points):
    return abs(np.subtract.outer(points, points)).astype(float)


def test_a_dendrogram_is_that_of_stylo():
    """R gives this for hclust(dist(c(25, 2, 10, 0, 13)), "ward.D"). ward.D2 has other groups."""
    tree = trees.dendrogram(on_a_line(25, 2, 10, 0, 13))
    expected = {(1, 3): 2, (2, 4): 3, (0, 2, 4): 17, (0, 1, 2, 3, 4): 26.8}
    assert groups(tree, "height") == pytest.approx(expected)


def test_a_consensus_keeps_the_groups_of_a_majority_with_their_leaves_together():
    tables = [on_a_line(0, 50, 1, 51, 500)] * 2
    tables += [on_a_line(0, 50, 1, 500, 51), on_a_line(0, 1, 50, 500, 51)]
    tree = trees.consensus(tables, np.arange(5))
    assert groups(tree, "support") == {(0, 2): 0.75, (0, 1, 2, 3, 4): 1}
    assert tree["position"].to_list()[:5] == [0, 2, 1, 3, 4]


@pytest.mark.parametrize("distance", ["burrows", "eder", "cosine"])
def test_each_authors_texts_come_together_whatever_the_order_of_rows(db, distance):
    found = db.explore(CORPUS, mfw=40, distance=distance)
    assert found.agreement == (9, 9) and found.warnings == []
    for ids in CORPUS.group_by("author").agg("doc_id")["doc_id"]:
        assert tuple(ids) in groups(found.dendrogram, "height")
        assert groups(found.consensus, "support")[tuple(ids)] >= 0.8
    again = db.explore(CORPUS.reverse(), mfw=40, distance=distance)
    assert again.consensus.equals(found.consensus) and again.provenance == found.provenance


def test_the_components_are_those_of_the_words_correlations(db):
    found = db.explore(CORPUS, mfw=10)
    words = found.loadings["word"]
    counts = np.array([[text.split().count(word) for word in words] for text in CORPUS["text"]])
    eigenvalues = np.linalg.eigvalsh(np.corrcoef(counts.T))[::-1]
    np.testing.assert_allclose(found.variance["share"], eigenvalues[:2] / 10)
    for name in "pc1", "pc2":
        correlations = np.corrcoef(found.pca[name], counts.T)[0, 1:]
        np.testing.assert_allclose(found.loadings[name], correlations, atol=1e-9)
    scores = (counts - counts.mean(0)) / counts.std(0)
    cosine = scores[0] @ scores[4] / np.linalg.norm(scores[[0, 4]], axis=1).prod()
    pair = found.distances.filter(doc_id="Ann-0", other_id="Bob-1")
    assert pair["distance"].item() == pytest.approx(1 - cosine)


def test_typography_counts_only_if_it_is_kept(db):
    texts = pl.DataFrame({"text": ["ﬁne ﬁne day", "fine fine day", "a day"]})
    assert "ﬁne" not in db.explore(texts).loadings["word"]
    assert "ﬁne" in db.explore(texts, keep_typography=True).loadings["word"]


def test_texts_need_no_authors_nor_ids_of_their_own(db):
    texts = pl.DataFrame({"doc_id": ["a", "a", "a (1)", "b"], "text": [*CORPUS["text"][:3], "?"]})
    texts.write_csv("texts.csv")
    outcome = blackgram("explore", "texts.csv", "--format", "json", "--html", "page.html")
    assert len({row["doc_id"] for row in outcome.rows}) == 3
    assert "having no words: 1" in outcome.stderr and "same author" not in outcome.stderr


def test_the_page_and_the_figures_keep_text_as_text(db):
    names = {"Ann": "=1+1", "Bob": "<script>$x^$", "Cy": "_東\x1b"}
    db.explore(CORPUS.with_columns(pl.col("author").replace(names)), html="p.html", figures="f")
    page = Path("p.html").read_text("utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page
    drawn = ["dendrogram", "consensus", "pca", "loadings", "distances"]
    shown = [one.xpath(".//text/text()") for one in lxml.html.fromstring(page).xpath("//svg")]
    saved = [ElementTree.parse(f"f/{name}.svg").findall(".//{*}text") for name in drawn]
    assert shown == [[text.text for text in one] for one in saved]
    assert all(Path(f"f/{name}.pdf").read_bytes().startswith(b"%PDF") for name in drawn)
    assert {*CORPUS["doc_id"], "<script>$x^$", "_東\ufffd"} <= set(shown[2])
    assert pl.read_csv("f/distances.csv").height == 81
    assert " =1+1" in pl.read_csv("f/neighbours.csv")["author"]


def test_no_source_is_overwritten_or_added_to(db):
    Path("texts").mkdir()
    CORPUS.write_csv("texts/pca.csv")
    with pytest.raises(BlackgramError, match="would be overwritten"):
        db.explore("texts/pca.csv", figures="texts")
    with pytest.raises(BlackgramError, match="would be read as part of the source"):
        db.explore("texts", figures="texts/figures")
    assert list(Path("texts").iterdir()) == [Path("texts/pca.csv")]
    assert pl.read_csv("texts/pca.csv").equals(CORPUS)


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["a b", "b c", ""], "takes 3 texts"), (["a b"] * 3, "equally often"), (["a"] * 6, "over 5")],
)
def test_texts_that_cannot_be_grouped_are_refused(db, monkeypatch, texts, message):
    monkeypatch.setattr(exploration, "MOST_TEXTS", 5)
    with pytest.raises(BlackgramError, match=message):
        db.explore(pl.DataFrame({"text": texts}))
