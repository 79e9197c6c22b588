"""Which documents a leak is measured on. The SQL is in sql/clean/auto/sample.sql."""

SAMPLE = {
    "least_documents": 6,  # of an author: three to learn from, and three to try
    "most_documents": 250,
    "most_characters": 800_000,
    # Authors are told apart in panels, so that a figure means the same in a corpus of any size.
    "panel_authors": 80,
}
TOO_SMALL = (
    "The corpus is too small to measure: that takes two authors with "
    f"{SAMPLE['least_documents']} different documents each.\n"
    "Add documents, or cut long ones into passages with `ingest --chunk-tokens 500`."
)
