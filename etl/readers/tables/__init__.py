"""Files with a document in each row."""
