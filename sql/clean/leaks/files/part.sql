select doc_id, author, text, '{}' as metadata from filed where part = $part;
