select * from experiment_differences where experiment = $experiment;
