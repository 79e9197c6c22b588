"""The paper's rule: weights of n-grams in balanced buckets."""
