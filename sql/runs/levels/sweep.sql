-- Delete the level sets that no run cuts any longer.
delete from _store.level_sets where level_set not in (select level_set from _store.runs);

delete from _store.placements where level_set not in (select level_set from _store.runs);
delete from _store.bucket_authors where level_set not in (select level_set from _store.runs);
delete from _store.pruned_documents where level_set not in (select level_set from _store.runs);
delete from _store.bucket_weights where level_set not in (select level_set from _store.runs);
delete from _store.ngram_levels where level_set not in (select level_set from _store.runs);
delete from _store.sentence_levels where level_set not in (select level_set from _store.runs);
delete from _store.clues where level_set not in (select level_set from _store.runs);
delete from _store.spans where level_set not in (select level_set from _store.runs);
delete from _store.set_aside where level_set not in (select level_set from _store.runs);
delete from _store.vocabularies where level_set not in (select level_set from _store.runs);
