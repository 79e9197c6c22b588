attach $address as stored;
use stored;
