-- Each batch mixes the authors, since a word is told from a name by who else uses it.
select coalesce(ceil(sum(n_characters) / $batch_characters), 0)::integer as n_batches from judged;
