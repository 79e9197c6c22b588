select column_name, column_type from (describe select unnest(other) from batch);
