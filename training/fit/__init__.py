"""From an arm to a trained model."""
