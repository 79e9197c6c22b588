-- The share of the documents whose author takes part in the measure.
select coalesce(avg((author in (select author from sampled))::integer), 0) as share from judged;
