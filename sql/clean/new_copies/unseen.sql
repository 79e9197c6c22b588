select doc, author, part, part_row from sketched;
