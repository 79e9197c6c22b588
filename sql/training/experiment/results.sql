select * from experiment_results where experiment = $experiment;
