select columns(*)::varchar from piece;
