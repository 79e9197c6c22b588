"""The filter's method in plain Python, sharing no code with the product.

A sentence is an (author, tokens) pair under a key. Shares and levels are exact fractions.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from fractions import Fraction

from support.databases import frames


def ngrams(tokens, orders):
    words = [token.lower() for token in tokens]
    return [tuple(words[i : i + n]) for n in orders for i in range(len(words) - n + 1)]


def bucket_levels(sentences, orders, min_count, max_df):
    """The level of each (author, n-gram) candidate among one bucket's sentences."""
    grams = [(author, ngrams(tokens, orders)) for author, tokens in sentences]
    counts = defaultdict(Counter)
    for author, held in grams:
        counts[author].update(held)
    df = Counter(gram for counted in counts.values() for gram in counted)
    most_authors = max(1, Fraction(str(max_df)) * len(counts))
    weight = {}
    for author, counted in counts.items():
        raw = {
            gram: (1 + math.log(tf)) * (math.log((1 + len(counts)) / (1 + df[gram])) + 1)
            for gram, tf in counted.items()
        }
        norm = math.sqrt(math.fsum(value * value for value in raw.values()))
        for gram, tf in counted.items():
            if tf >= min_count and df[gram] <= most_authors:
                weight[author, gram] = round(raw[gram] / norm, 12)

    holdings = [{(author, gram) for gram in held} & weight.keys() for author, held in grams]
    heaviest = {
        n: sorted(
            max([weight[one] for one in held if len(one[1]) == n] or [0]) for held in holdings
        )
        for n in orders
    }
    rank = {
        one: len(sentences) - bisect_left(heaviest[len(one[1])], value)
        for one, value in weight.items()
    }
    sentence_ranks = sorted(min(rank[one] for one in held) for held in holdings if held)
    return {
        one: Fraction(bisect_right(sentence_ranks, value), len(sentences))
        for one, value in rank.items()
    }


def nearest(shares, ratio):
    """Of levels with the shares that they remove, the nearest to the ratio; the lower on a tie."""
    choices = {0: 0} | shares
    return min(choices, key=lambda level: (abs(choices[level] - Fraction(str(ratio))), level))


class Reference:
    def __init__(self, sentences, buckets, min_n=1, max_n=3, min_count=2, max_df=0.5):
        """`buckets` lists each bucket's sentences by key."""
        orders = range(min_n, max_n + 1)
        self.by_bucket = [
            bucket_levels([sentences[key] for key in keys], orders, min_count, max_df)
            for keys in buckets
        ]
        self.level = {}
        for levels in self.by_bucket:
            for one, level in levels.items():
                self.level[one] = min(level, self.level.get(one, 1))
        self.author = {key: author for key, (author, _) in sentences.items()}
        self.holdings = {
            key: {(author, gram) for gram in ngrams(tokens, orders)} & self.level.keys()
            for key, (author, tokens) in sentences.items()
        }

    def _cutoff(self, keys, ratio):
        levels = sorted(
            min(self.level[one] for one in self.holdings[key]) for key in keys if self.holdings[key]
        )
        shares = {level: Fraction(bisect_right(levels, level), len(keys)) for level in set(levels)}
        return nearest(shares, ratio)

    def black(self, ratio, scope):
        if scope == "bucket":
            united = set()
            for levels in self.by_bucket:
                cutoff = nearest({level: level for level in levels.values()}, ratio)
                united |= {one for one, level in levels.items() if level <= cutoff}
            return united
        groups = defaultdict(list)
        for key, author in self.author.items():
            groups[author if scope == "author" else None].append(key)
        cutoffs = {group: self._cutoff(keys, ratio) for group, keys in groups.items()}
        return {
            (author, gram)
            for (author, gram), level in self.level.items()
            if level <= cutoffs[author if scope == "author" else None]
        }

    def removed(self, black):
        """Each removed sentence's reason and level."""
        reasons = {}
        for key, held in self.holdings.items():
            found = [
                (self.level[one], len(one[1]), " ".join(one[1]).encode()) for one in held & black
            ]
            if found:
                level, _, ngram = min(found)
                reasons[key] = (ngram.decode(), float(level))
        return reasons


def stored_sentences(db):
    """The latest run's sentences by key, and its buckets' keys."""
    rows, placed = frames(
        db,
        "select doc_id, position, author, tokens from sentences "
        "where corpus = (select corpus from filter_runs where latest)",
        "select bucket, doc_id, position from bucket_sentences",
    )
    sentences = {(doc, at): (author, tokens) for doc, at, author, tokens in rows.iter_rows()}
    buckets = defaultdict(list)
    for bucket, *key in placed.iter_rows():
        buckets[bucket].append(tuple(key))
    return sentences, dict(buckets)
