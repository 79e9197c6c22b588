update _store.runs
set
    leak_before = $raw_named, leak_after = $named, leak_chance = $chance,
    classifier_before = $raw_classifier, classifier_after = $classifier, name_left = $name_left
where run_key = $run_key;
