"""Scoring models on authors whom they have not seen."""

from ...moved import found_in

__getattr__ = found_in(__name__, Evaluation="scoring")
