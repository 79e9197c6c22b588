"""The database file, and finding what it holds."""
