drop table incoming;
drop table identified;
drop table batched;
