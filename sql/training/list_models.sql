select model, folder, identity from _store.models order by model;
