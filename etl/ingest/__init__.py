"""Rows from the readers into a stored corpus."""
