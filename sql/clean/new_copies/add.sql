insert into plain_pieces by name from some_pieces;
