"""docs/method.md: its commands run, and each table of its example is what the filter computes."""

import re

import polars as pl
import pytest

from blackgram import Database, sql
from support.manual import DOCS, Reader, read

PAGE = DOCS / "method.md"
AUTHORS, N_SENTENCES, RATIO = ("Ann", "Bob", "Cy"), 18, 0.3


def shown_tables():
    example = read(PAGE).partition("## A worked example")[2].partition("\n## ")[0]
    return [
        [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]
        for table in re.findall(r"(?m)(?:^\|.*\n)+", example)
    ]


def cell(value):
    if isinstance(value, list):
        return " ".join(f"`{one}`" for one in value)
    return f"{value:.3f}" if isinstance(value, float) else str(value)


class Toy:
    """The page's database. Each method in TABLES gives the rows of one of its tables."""

    def __init__(self, folder):
        self.folder, self.db = folder, Database(folder / "blackgram.duckdb")
        run_folder = sql.run_folder

        def keeping_ranks(connection, name, /, **values):
            """Ranks are not stored, so they are taken from the task that computes them."""
            run_folder(connection, name, **values)
            if name == "filter/rank":
                found = "select n, tfidf, rank from candidates join ranks using (strength)"
                self.ranks = {(n, one): rank for n, one, rank in connection.sql(found).fetchall()}

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sql, "run_folder", keeping_ranks)
            Reader(folder).follow(PAGE, folder)
        # Without the guards, every n-gram is stored with its counts and its weight.
        self.db.filter(max_n=2, min_count=1, max_df=1, name="unguarded")
        self.every_ngram = self.db.sql("from ngram_weights_of('unguarded') order by ngram")
        self.chosen = self.db.sql("from ngram_weights_of('run-1') order by ngram")

    def sentences(self):
        return self.db.sql(
            "select position, text, tokens, start_char, end_char from sentences "
            "where doc_id = 'a1' order by position"
        ).rows()

    def buckets(self):
        return self.db.sql(
            "select bucket, author, n_sentences, n_tokens from bucket_authors_of('run-1') "
            "order by all"
        ).rows()

    def counts(self):
        repeated = self.every_ngram.filter(pl.max("tf").over("ngram") > 1)
        wide = repeated.pivot("author", index=["ngram", "df"], values="tf").fill_null(0)
        ordered = wide.sort("df", descending=True, maintain_order=True)
        return ordered.select(pl.concat_list("ngram"), *AUTHORS, "df").rows()

    def candidates(self):
        return self.chosen.group_by("author").agg("ngram").sort("author").rows()

    def weights(self):
        norm = dict(self.norms())["Ann"]
        alike = self.every_ngram.filter(author="Ann").group_by("tf", "df")
        weights = alike.agg("ngram", pl.len(), pl.first("tfidf"))
        ordered = weights.sort(pl.col("tfidf").round(9), "tf", descending=True)
        return ordered.select("ngram", "len", "tf", "df", pl.col("tfidf") * norm, w="tfidf").rows()

    def norms(self):
        """What every author uses once has a raw weight of 1, so its weight is 1 / norm."""
        unit = self.every_ngram.filter(ngram="rains", tf=1, df=len(AUTHORS))
        return unit.select("author", 1 / pl.col("tfidf")).sort("author").rows()

    def levels(self):
        ordered = self.chosen.sort("n", -pl.col("tfidf"), maintain_order=True)
        return [
            (n, author, [ngram], tfidf, self.ranks[n, tfidf], round(level * N_SENTENCES), level)
            for n, author, ngram, tfidf, level in ordered[
                "n", "author", "ngram", "tfidf", "level"
            ].rows()
        ]

    def cuts(self):
        chosen = self.db.sql("select level from cutoffs_of('run-1')").item()
        choices = self.db.sql(
            "select level, n_removed::integer, n_removed / total "
            "from _store.cutoff_choices(1, 'corpus') order by level"
        )
        return [
            (level, n_removed, share, abs(share - RATIO), "yes" if level == chosen else "")
            for level, n_removed, share in choices.rows()
        ]

    def verdicts(self):
        return self.db.sql(
            "select doc_id, position, sentences.text, [levels.ngram], levels.level, "
            "    if(removed.text is null, 'kept', 'removed') "
            "from sentence_levels_of('run-1') as levels "
            "join sentences using (doc_id, position) "
            "left join removed_sentences_of('run-1') as removed using (doc_id, position) "
            "order by doc_id, position"
        ).rows()

    def arms(self):
        path, rows = self.folder / "arm.parquet", []
        for arm in ("raw", "filtered", "removed", "random", "distorted"):
            masking = {"frequent_words": 3} if arm == "distorted" else {}
            self.db.export(path, arm=arm, run="run-1", **masking)
            texts = dict(pl.read_parquet(path)["doc_id", "text"].rows())
            shown = [[texts[one].strip()] if one in texts else "" for one in ("b1", "c1", "c2")]
            rows.append(([arm], *shown))
        return rows


TABLES = "sentences buckets counts candidates weights norms levels cuts verdicts arms".split()


def test_every_table_of_the_worked_example(tmp_path):
    toy = Toy(tmp_path)
    for name, shown in zip(TABLES, shown_tables(), strict=True):
        assert shown == [[cell(value) for value in row] for row in getattr(toy, name)()], name
