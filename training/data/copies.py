"""Near-copies must fall in one fold, or a held-out text is recognised by its twin."""

import polars as pl
from scipy import sparse

from ... import sql
from ...etl.text.normal_forms import terms_of, visible
from ...etl.text.words import WORD
from ...sql import schema


def with_copies_grouped(documents: pl.DataFrame) -> pl.DataFrame:
    """The rows (author, text, group), where groups that hold near-copies have become one."""
    terms = terms_of(visible(pl.col("text"))).str.extract_all(WORD).list.join(" ")
    pieces = documents.with_row_index("doc").select("doc", "author", terms=terms)
    with sql.connect() as connection:
        connection.register("pieces", pieces.to_arrow())
        schema.install(connection, ["views/visible", "views/copies_in"])
        copies = sql.frame(connection, "training/evaluation/copies")
    if copies.is_empty():
        return documents
    doc, group = pl.int_range(pl.len(), dtype=pl.UInt32), pl.col("group")
    rows = documents.with_columns(doc=doc)
    links = pl.concat(
        [copies, rows.drop_nulls("group").select("doc", family=pl.min("doc").over("group"))]
    )
    graph = sparse.coo_matrix(([1] * links.height, tuple(links.to_numpy().T)), (rows.height,) * 2)
    joined = rows.with_columns(joined=sparse.csgraph.connected_components(graph, directed=False)[1])
    has_copy = pl.col("doc").is_in(copies["doc"].implode()).any().over("joined")
    label = pl.when(has_copy).then(pl.format("near-copies {}", "joined")).otherwise(group)
    return joined.with_columns(group=label).select(documents.columns)
