from sorted where place between $first_place and $last_place order by place;
