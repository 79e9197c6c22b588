-- An arm's file lists whole sentences in `cuts`, and may put shorter ones in the place of others.
create or replace temp table edits (doc_key bigint, position integer, edited varchar, edited_tokens varchar);
