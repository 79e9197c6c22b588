"""Whether a corpus still gives its authors away, and how much of its style is left."""
