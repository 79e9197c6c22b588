update _store.format set version = $version, views_digest = $views_digest;
