-- The documents' keys differ between two ingests of one text, and tasks' files hold them.
select bit_xor(hash(doc_key, labels)) as keys from counted;
