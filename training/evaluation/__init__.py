"""Scoring models on authors whom they have not seen."""
