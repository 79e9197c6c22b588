drop table on_trial;
drop table spotted;
drop table hits;
drop table rules;
