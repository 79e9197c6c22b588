create or replace view training_epochs as
select epochs.*, epoch = best_epoch as best
from _store.epochs
join _store.models using (model)
order by model, epoch;
