-- Small row groups are compressed on every thread. Every writer must name the same size, or its
-- checkpoint would rewrite the tables to merge them.
attach if not exists $address as stored (row_group_size 32768);
use stored;
