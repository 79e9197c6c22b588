-- The documents in the frame `untyped`, with their metadata as the source's other columns.
-- $structure gives those their types back. It lists doc_id so as never to be empty.
with typed as (
    select *, json_transform(metadata, $structure) as other from untyped
)
-- A subquery's names are made distinct: a source's own n_kept becomes n_kept_1.
from (select typed.* exclude (metadata, other), other.* exclude (doc_id) from typed);
