"""Trained models and baselines: saving, finding and loading them."""
