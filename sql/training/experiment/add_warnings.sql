update _store.experiments set warnings = $warnings::varchar[] where experiment = $experiment;
