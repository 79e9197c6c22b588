-- The near-copies among the first panel's authors. A whole corpus's take too long.
create or replace temp table copies as
with pieces as not materialized (
    select doc_id as doc, author, terms
    from _store.sentences
    semi join (from sampled where panel = 0) using (author)
    where corpus_key = $corpus_key
)
select doc as doc_id from copies_in('pieces') where doc != family;
