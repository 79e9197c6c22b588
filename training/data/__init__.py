"""An arm as files, and texts on their way into a model."""
