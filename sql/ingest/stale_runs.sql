select name from filter_runs where corpus = $corpus and stale order by name;
