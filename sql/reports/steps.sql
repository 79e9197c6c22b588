-- The slider's stops, in percent.
create or replace temp table steps as
select percent::integer as step, percent / 100 as ratio from range(101) as percents (percent);
