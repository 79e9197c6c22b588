"""How `attribute` and `verify` read a text, so that its names and its subject have no say.

function_words.py   the words that stay
masks.py            a text without all the others
patterns.py         its n-grams, as a vector
grammar.py          its language model
views.py            that vector beside a model's, and beside plain n-grams
reasons.py          the patterns that weigh most in an answer
"""
