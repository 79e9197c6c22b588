attach $address as stored (read_only);
use stored;
