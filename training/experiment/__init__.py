"""Comparing the arms."""

from ...moved import found_in

__getattr__ = found_in(__name__, Experiment="comparison")
