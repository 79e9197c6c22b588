select case_name as name, kind, model, strftime(created_at, '%Y-%m-%d') as date from cases;
