drop view sketched;
drop table seen;
drop table unseen;
drop table plain_pieces;
