"""Answers about a user's own texts: style vectors, attribution and verification."""
