select version, views_digest from _store.format;
