select doc, position, start::integer as start, n::integer as n, level from hits join on_trial using (doc_key, position);
