select distinct author_id, unnest(labels) as label from counted;
