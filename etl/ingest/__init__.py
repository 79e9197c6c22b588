"""Rows from the readers into a stored corpus."""

from ...moved import found_in

__getattr__ = found_in(__name__, IngestResult="fill")
