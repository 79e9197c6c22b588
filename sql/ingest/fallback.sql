-- An author of too few documents gives way to the fallback label, unless the corpus has them already.
update incoming
set author = fallback
where fallback is not null and fallback != author and author in (
    select author from incoming group by author having $all_are_rare or count(distinct text_hash) < $min_docs
    except
    select author from _store.documents where corpus_key = $corpus_key
);
