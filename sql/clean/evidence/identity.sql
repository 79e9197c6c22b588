-- The documents' keys differ between two ingests of one text, and tasks' files hold them.
select bit_xor(hash(doc_key, labels, is_held_out)) as keys from counted;
