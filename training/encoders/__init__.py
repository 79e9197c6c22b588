"""The encoders, behind the interface in `base`."""
