select doc, family from copies_in('pieces');
