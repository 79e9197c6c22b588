drop table incoming;
drop table labelled;
drop table identified;
drop table batched;
