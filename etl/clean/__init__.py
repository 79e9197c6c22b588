"""The cleaner: what gives authors away, cutting it out, and measuring what still leaks."""
