select * from experiment_scores where experiment = $experiment;
