"""Properties of bucket plans, over corpora given only as their sentences' lengths."""

import random
from collections import defaultdict
from statistics import mean

import polars as pl
import pytest

from blackgram import BlackgramError
from blackgram.etl.filter.buckets import plan_buckets
from blackgram.etl.filter.tape import Tape
from blackgram.settings import resolved
from blackgram.settings.etl import FilterSettings


def plan(authors, **settings):
    """`authors` lists each one's documents, and a document lists its sentences' lengths."""
    owners = [author for author, documents in enumerate(authors) for _ in documents]
    sizes = [document for documents in authors for document in documents]
    documents = pl.DataFrame({"author_id": owners, "sizes": sizes}).with_columns(
        doc_key=pl.int_range(pl.len()),
        n_sentences=pl.col("sizes").list.len().cast(pl.Int32),
        n_tokens=pl.col("sizes").list.sum(),
    )
    tape = Tape(documents.drop("sizes"), documents.select("doc_key", "sizes"))
    made = plan_buckets(tape, max(map(max, sizes)), resolved(FilterSettings, settings))
    buckets = defaultdict(lambda: defaultdict(list))
    for bucket, author, doc, first, last in made.placements.iter_rows():
        assert owners[doc] == author and 0 <= first <= last < len(sizes[doc])
        buckets[bucket][author] += [(doc, at) for at in range(first, last + 1)]
    tokens = {
        bucket: {author: sum(sizes[doc][at] for doc, at in held) for author, held in shares.items()}
        for bucket, shares in buckets.items()
    }

    placed = set()
    for shares in buckets.values():
        for held in shares.values():
            assert len(held) == len(set(held)), "a sentence is twice in one bucket"
            placed.update(held)
    unpruned = set(range(len(sizes))) - set(made.pruned)
    assert placed == {(doc, at) for doc in unpruned for at in range(len(sizes[doc]))}
    assert {owners[doc] for doc, _ in placed} == set(range(len(authors)))
    for share in made.shares.iter_rows(named=True):
        assert share["size"] == tokens[share["bucket"]][share["author_id"]]
        assert share["n_sentences"] == len(buckets[share["bucket"]][share["author_id"]])
    for shares in tokens.values():
        assert 2 <= len(shares) <= settings.get("bucket_authors", 50)
        assert sum(shares.values()) <= settings.get("bucket_tokens", 1_000_000)
    return made, tokens


def is_balanced(made, tokens, bucket, variation):
    full = made.shares.filter(bucket=bucket, undersized=False)["author_id"]
    sizes = [tokens[bucket][author] for author in full]
    return all(abs(size - mean(sizes)) <= variation * mean(sizes) + 1e-9 for size in sizes)


def documents_of(rng, count, most_sentences=12):
    return [
        [rng.randint(1, 25) for _ in range(rng.randint(1, most_sentences))] for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_buckets_end_balance_and_cover_every_author(seed):
    rng = random.Random(seed)
    authors = [
        documents_of(rng, rng.choice([1, 15, 30, 40, 90]), rng.choice([12, 12, 60]))
        for _ in range(rng.randint(2, 12))
    ] + [documents_of(rng, 30) for _ in range(10)]
    settings = {"bucket_tokens": rng.choice([9000, 30_000]), "bucket_authors": rng.randint(5, 9)}
    made, tokens = plan(authors, **settings)
    assert all(is_balanced(made, tokens, bucket, 0.05) for bucket in tokens)
    assert made.shares["balanced"].all()


@pytest.mark.parametrize("seed", range(12))
def test_where_balance_is_out_of_reach_it_still_ends_and_says_so(seed):
    rng = random.Random(seed)
    authors = [documents_of(rng, rng.randint(1, 6), 4) for _ in range(rng.randint(2, 5))]
    variation = rng.choice([0, 0.01, 0.05, 1])
    made, tokens = plan(
        authors,
        bucket_tokens=rng.randint(50, 400),
        bucket_authors=rng.randint(2, 5),
        variation=variation,
    )
    for bucket in tokens:
        claimed = made.shares.filter(bucket=bucket)["balanced"].all()
        assert claimed == is_balanced(made, tokens, bucket, variation)


def test_authors_with_the_fewest_tokens_go_first_and_those_with_most_top_up():
    authors = [[[10] * 10] * count for count in (40, 10, 11, 20, 10)]
    _, tokens = plan(authors, bucket_tokens=3000, bucket_authors=3)
    assert set(tokens[1]) == {1, 4, 2}
    assert set(tokens[max(tokens)]) == {0, 3, 2}


def test_short_documents_are_placed_whole():
    made, _ = plan([[[5, 5]] * 300, [[7, 6]] * 200, [[9]] * 400], bucket_tokens=3000)
    assert made.placements["first_position"].max() == 0
    assert made.placements.filter(pl.col("author_id") < 2)["last_position"].min() == 1


def test_a_novel_is_placed_as_runs_of_sentences():
    made, tokens = plan([[[20] * 500], [[15] * 400], [[10] * 900]], bucket_tokens=6000)
    assert made.pruned == []
    assert all(is_balanced(made, tokens, bucket, 0.05) for bucket in tokens)
    assert min(min(shares.values()) for shares in tokens.values()) > 1800


def test_an_author_with_little_text_shrinks_nobodys_share():
    made, tokens = plan([[[10] * 10] * 10] * 3 + [[[7]]], bucket_tokens=4000)
    assert tokens == {1: {0: 1000, 1: 1000, 2: 1000, 3: 7}}
    assert made.shares.filter("undersized")["author_id"].to_list() == [3]


def test_the_worst_authors_longest_and_shortest_documents_are_pruned_for_balance():
    # The third author's first documents end at 1 and 200 tokens, and the others' only at 100.
    even = [[100]]
    made, tokens = plan([even, even, [[1], [199], [100]]], bucket_tokens=600)
    assert sorted(made.pruned) == [2, 3]
    assert tokens == {1: {0: 100, 1: 100, 2: 100}}


def test_a_bucket_too_small_for_two_sentences_is_refused():
    with pytest.raises(BlackgramError, match="Give at least 60"):
        plan([[[30]], [[5]]], bucket_tokens=59)


@pytest.mark.parametrize("n_brief", [4, 10, 120])
def test_many_brief_authors_shrink_nobodys_share_either(n_brief):
    large = [[[10] * 10] * count for count in (300, 500, 700)]
    _, tokens = plan(large + [[[9, 8 + extra % 9]] for extra in range(n_brief)])
    for shares in tokens.values():
        sizes = [shares[author] for author in range(3) if author in shares]
        assert len(sizes) >= 2
        assert min(sizes) >= 30_000


def test_an_author_left_alone_is_compared_with_all_the_others():
    _, tokens = plan([[[10] * 10] * 300] + [[[20]]] * 4, bucket_tokens=10_000)
    assert all(len(shares) == 5 and shares[0] > 9000 for shares in tokens.values())
