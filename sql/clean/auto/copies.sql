-- Narrow the draw to the first panel, and find its near-copies. A whole corpus's take too long.
delete from judged where doc_id not in (select doc_id from sampled where panel = 0);

create or replace temp table copies as
with pieces as not materialized (
    select doc_id as doc, author, terms
    from _store.sentences
    semi join judged using (doc_id)
    where corpus_key = $corpus_key
)
select doc as doc_id from copies_in('pieces') where doc != family;
