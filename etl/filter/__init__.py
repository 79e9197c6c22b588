"""From a stored corpus to a verdict on each sentence."""
