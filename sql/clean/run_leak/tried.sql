from tried order by panel, doc;
