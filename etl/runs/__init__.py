"""A run, by either rule: its levels, its cut-off, the user's overrides and its verdicts."""
