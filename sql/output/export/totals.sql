select count(*) as n_documents, coalesce(sum(n_tokens), 0) as n_tokens from exported;
