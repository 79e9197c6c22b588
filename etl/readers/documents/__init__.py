"""Files that hold a work, whose running text is one document."""
