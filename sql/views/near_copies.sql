create or replace macro _store.copies_among(chosen_corpus) as table
with pieces as not materialized (
    select doc_id as doc, author, terms from _store.sentences where corpus_key = chosen_corpus
)
select doc as doc_id, family as copy_of, similarity from copies_in('pieces');

create or replace view near_copies as
with pieces as not materialized (
    select doc_key as doc, corpus_key::varchar || author as author, terms
    from _store.sentences
    semi join (from _store.corpora where not retired) using (corpus_key)
),
members as (
    select corpus, doc_id, author, documents.n_tokens, family, similarity
    from copies_in('pieces')
    join _store.documents on doc = doc_key
    join _store.corpora using (corpus_key)
)
select
    corpus, min(doc_id) over (partition by corpus, family) as family,
    doc_id, author, n_tokens, similarity
from members
qualify count(*) over (partition by corpus, members.family) > 1;
