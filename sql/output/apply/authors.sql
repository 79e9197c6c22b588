select distinct author from identified order by author;
