select metric, value
from _store.evaluations
where model = $model and corpus = $corpus and identity = $identity;
