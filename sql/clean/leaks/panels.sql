select distinct panel from sampled order by panel;
