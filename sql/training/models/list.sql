select model, folder, identity, seconds from _store.models order by model;
