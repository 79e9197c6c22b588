"""Find the n-grams that give authors away, and filter them out."""
