attach $address as stored (row_group_size 32768);
use stored;
