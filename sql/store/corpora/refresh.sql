-- Bring a corpus's totals and fingerprint up to date with its documents.
update _store.corpora
set
    column_types = $column_types,
    fingerprint = md5(concat(
        json_array(contents::varchar, lang, lines, max_sentence_tokens, chunk_tokens),
        nullif(sentence_rules, 1)  -- fingerprints from before this setting still hold
    )),
    last_doc_key = totals.last_doc_key,
    n_authors = totals.n_authors,
    n_documents = totals.n_documents,
    n_sentences = totals.n_sentences,
    n_tokens = totals.n_tokens
from (
    select
        bit_xor(md5_number(json_array(doc_id, author, text_hash))) as contents,
        max(doc_key) as last_doc_key,
        count(distinct author) as n_authors,
        count(*) as n_documents,
        sum(n_sentences) as n_sentences,
        sum(n_tokens) as n_tokens
    from _store.documents
    where corpus_key = $corpus_key
) as totals
where corpus_key = $corpus_key;
