"""The versions of a corpus's text that are exported and trained on."""
