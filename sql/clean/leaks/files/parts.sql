select distinct part from filed where file = $file order by part;
