select distinct batch from counted order by batch;
