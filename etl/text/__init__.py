"""Text into tokens, sentences and passages."""
