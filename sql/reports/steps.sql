-- The slider's stops, in percent: the whole numbers, and the run's own ratio.
create or replace temp table steps as
select percent::double as step, percent / 100 as ratio from range(101) as percents (percent)
union
select round($ratio * 100, 6), $ratio;
