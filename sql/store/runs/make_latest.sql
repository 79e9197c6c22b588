update _store.runs set recency = (select max(recency) + 1 from _store.runs) where run_key = $run_key;
