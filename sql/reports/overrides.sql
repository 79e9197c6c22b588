select * exclude (run, corpus) from overrides_of($run) order by override;
