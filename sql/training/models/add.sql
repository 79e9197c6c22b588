insert into _store.models by name
select
    $model as model, $identity as identity, $folder as folder, $encoder as encoder, $arm as arm,
    $seed as seed, $corpus as corpus, $run as run, $ratio as ratio, $n_authors as n_authors,
    $steps as steps, $best_epoch as best_epoch, $ended_by as ended_by, $seconds as seconds,
    $settings as settings, $created_at as created_at;

insert into _store.epochs by name
select $model as model, unnest($epochs, recursive := true);
