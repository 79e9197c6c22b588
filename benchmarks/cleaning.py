"""How the cleaner does on text that it has never seen: the figures of docs/cleaning.md.

    python benchmarks/cleaning.py CORPORA [--only senate news blogs dates outlets]

CORPORA holds senate-press.parquet, news/reference.parquet, news/unseen.parquet and
blogs/unseen/blogs-1.parquet. The attacks here are scikit-learn's, and share no code with `leaks`.
"""

import argparse
import re
from hashlib import md5
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.svm import LinearSVC

from blackgram import Database

HALVED = {
    "senate": "senate-press.parquet",
    "news": "news/unseen.parquet",
    "blogs": "blogs/unseen/blogs-1.parquet",
}
MOST_DOCUMENTS = 120  # of an author. The Senate's next 120 are the tuning set.
CONTACT = r"[\w.]@[\w-]+\.\w|\d{3}\W{1,2}\d{3}\W\d{4}"
# Outlets that lean left and right, as AllSides rates them: some to learn from, and some to try on.
LEARNED = {
    "cnn.com": "left",
    "politico.com": "left",
    "foxnews.com": "right",
    "washingtontimes.com": "right",
}
UNSEEN = {
    "nytimes.com": "left",
    "vox.com": "left",
    "salon.com": "left",
    "theguardian.com": "left",
    "theblaze.com": "right",
    "breitbart.com": "right",
    "newsmax.com": "right",
}


def drawn(rows: pl.DataFrame, by: str, most: int) -> pl.DataFrame:
    lot = pl.Series([md5(f"draw{one}".encode()).hexdigest() for one in rows["doc_id"]])
    ordered = rows.with_columns(lot=lot).filter(pl.col("text").str.strip_chars() != "")
    ordered = ordered.sort(by, "lot").drop("lot")
    return ordered.with_columns(nth=pl.int_range(pl.len()).over(by)).filter(pl.col("nth") < most)


def ten_phrases(learned: pl.DataFrame, tried: pl.DataFrame) -> float:
    counter = CountVectorizer(ngram_range=(1, 3), binary=True, min_df=3, token_pattern=r"\w+|[*#]+")
    held, new = counter.fit_transform(learned["text"]), counter.transform(tried["text"]).tocsc()
    phrases = counter.get_feature_names_out()
    is_telling = np.array([not ENGLISH_STOP_WORDS.issuperset(one.split()) for one in phrases])
    in_all, authors, votes = held.sum(0).A1, learned["author"].unique().sort().to_numpy(), []
    for author in authors:
        is_own = (learned["author"] == author).to_numpy()
        own = held[is_own].sum(0).A1
        others = in_all - own
        stands_out = own / is_own.sum() >= 10 * others / (~is_own).sum()
        good = np.flatnonzero(is_telling & (own >= 3) & (own >= others) & stands_out)
        best = good[np.lexsort((in_all[good], -own[good]))][:10]
        votes.append(new[:, best] @ (1 + 1e-6 * own[best]))
    is_right = authors[np.argmax(votes, axis=0)] == tried["author"].to_numpy()
    return float((is_right & (np.max(votes, axis=0) > 0)).mean())


def svm(learned: pl.DataFrame, tried: pl.DataFrame, label: str = "author", **words) -> float:
    vectors = TfidfVectorizer(sublinear_tf=True, min_df=2, **words or {"ngram_range": (1, 2)})
    model = LinearSVC(tol=0.01, random_state=0).fit(
        vectors.fit_transform(learned["text"]), learned[label]
    )
    return balanced_accuracy_score(tried[label], model.predict(vectors.transform(tried["text"])))


def function_words_and_marks(text: str) -> list[str]:
    tokens = re.findall(r"\w+|[^\w\s]", text.lower())
    return [one for one in tokens if one in ENGLISH_STOP_WORDS or not one[0].isalnum()]


def n_words(rows: pl.DataFrame) -> int:
    """A stand-in is no word."""
    return int(
        (rows["text"].str.count_matches(r"\w+") - rows["text"].str.count_matches(r"\bX\b")).sum()
    )


def cleaned(learned: pl.DataFrame, new: pl.DataFrame, *, has_labels: bool = False, **flags):
    """The run's result, its export, the new text as it cleans it, and the ids of the new copies."""
    with TemporaryDirectory() as folder:
        db, out, why = (
            Database(Path(folder, "db.duckdb")),
            Path(folder, "out.parquet"),
            Path(folder, "why.parquet"),
        )
        result = db.run(learned, out=out, **flags).filter
        exported = pl.read_parquet(out)
        db.apply(new if has_labels else new.select("doc_id", "text"), out=out, reasons=why)
        applied = new.drop("text").join(
            pl.read_parquet(out)["doc_id", "text"], on="doc_id", maintain_order="left"
        )
        return (
            result,
            exported,
            applied,
            pl.read_parquet(why).filter(reason="near-copy")["doc_id"].implode(),
        )


def halves(name: str, rows: pl.DataFrame) -> None:
    rows = drawn(rows.select("doc_id", "author", "text"), "author", MOST_DOCUMENTS)
    first, second = (rows.filter(pl.col("nth") % 2 == half).drop("nth") for half in (0, 1))
    versions = {
        "raw": lambda: (None, first, second, []),
        "the paper's rule": lambda: cleaned(first, second, has_labels=True, selector="tfidf"),
        "the default": lambda: cleaned(first, second),
    }
    for version, make in versions.items():
        _, learned, new, copies = make()
        is_own = ~pl.col("doc_id").is_in(copies)
        tried = new.filter(is_own)
        surname = pl.col("author").str.extract(r"([A-Z][a-z]+)$")
        has_name = pl.col("text").str.contains(
            pl.format(r"\b({}|{})\b", surname, surname.str.to_uppercase())
        )
        figures = {
            "words kept": n_words(tried) / n_words(second.filter(is_own)),
            "counting copies": n_words(new) / n_words(second),
            "ten phrases": ten_phrases(learned, tried),
            "SVM": svm(learned, tried),
            "style": svm(learned, tried, analyzer=function_words_and_marks),
            "surname": tried.select(has_name.fill_null(False).mean()).item(),
        }
        contacts = tried["text"].str.contains(CONTACT).sum()
        shown = ", ".join(f"{what} {figure:.3f}" for what, figure in figures.items())
        print(f"{name}, {version}: {shown}, documents with a contact {contacts}", flush=True)


def dates(rows: pl.DataFrame) -> None:
    """What a run on each office's older half reports, beside `leaks` on the later half."""
    is_older = pl.col("date").rank("ordinal").over("author") <= pl.len().over("author") / 2
    result, _, later, _ = cleaned(rows.filter(is_older), rows.filter(~is_older))
    with TemporaryDirectory() as folder:
        found = Database(Path(folder, "none.duckdb")).leaks(later).versions.row(0, named=True)
    reported = result.leak_after, result.classifier_after
    later_half = found["ten_phrases"], found["classifier"]
    for what, (phrases, classifier) in {"reported": reported, "later half": later_half}.items():
        print(f"dates, {what}: ten phrases {phrases:.3f}, classifier {classifier:.3f}")
    print(
        f"dates, later documents with a contact: {later['text'].str.contains(CONTACT).sum()}",
        flush=True,
    )


def outlets(rows: pl.DataFrame) -> None:
    """Left against right on outlets that neither the cleaner nor the classifier has seen."""
    side = pl.col("source").replace_strict(LEARNED | UNSEEN, default=None)
    rows = rows.select("doc_id", "source", "text", side=side).drop_nulls()
    learned = drawn(rows.filter(pl.col("source").is_in(list(LEARNED))), "source", 400).drop("nth")
    new = drawn(rows.filter(pl.col("source").is_in(list(UNSEEN))), "source", 150).drop("nth")
    _, exported, applied, _ = cleaned(learned, new, author_column="source")
    before, after = svm(learned, new, "side"), svm(exported, applied, "side")
    print(
        f"outlets, {learned.height} and {new.height} articles: raw {before:.3f}, clean {after:.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", default=[*HALVED, "dates", "outlets"])
    asked = parser.parse_args()
    for part in asked.only:
        if part in HALVED:
            halves(part, pl.read_parquet(asked.corpora / HALVED[part]))
        elif part == "dates":
            dates(pl.read_parquet(asked.corpora / HALVED["senate"]))
        else:
            outlets(pl.read_parquet(asked.corpora / "news/reference.parquet"))
