-- A corpus's documents have changed or gone, so what was measured on them no longer holds.
delete from _store.embeddings where corpus in ($corpus, $corpus || ' (filtered)');
delete from _store.predictions where corpus in ($corpus, $corpus || ' (filtered)');
delete from _store.evaluations where corpus in ($corpus, $corpus || ' (filtered)');
