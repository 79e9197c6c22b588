insert into as_new select doc_id, text from part;
