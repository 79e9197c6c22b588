insert into exported by name select * from distorted;
