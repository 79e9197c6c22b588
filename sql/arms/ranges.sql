select
    if($as_stored, stored_batch, batch) as batch,
    min(doc_key) as first, max(doc_key) as last, count(*) as n_documents,
    min(place) as first_place, max(place) as last_place
from in_order
group by all
order by batch;
