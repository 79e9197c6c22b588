"""The read-only side: queries, explanations and reports."""
