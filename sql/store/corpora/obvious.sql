select coalesce(
    (select corpus from filter_runs where latest),
    (select any_value(corpus) from corpora having count(*) = 1)
) as corpus;
