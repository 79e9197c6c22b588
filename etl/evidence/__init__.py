"""Phrases that cover many of one author's documents and few of the others'."""
