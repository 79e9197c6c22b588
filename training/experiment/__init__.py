"""Comparing the arms."""
