"""Style encoders: training, evaluation and experiments."""
