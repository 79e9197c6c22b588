"""From source files to stored sentences, filter runs and exports."""
