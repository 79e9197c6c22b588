"""Whether one author wrote two texts."""
