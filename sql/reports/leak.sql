select leak_before, leak_after, leak_chance, classifier_before, classifier_after, name_left
from _store.runs
where run_key = $run_key;
