select typeof(coalesce(json_transform('null', $first), json_transform('null', $second))) as kind;
