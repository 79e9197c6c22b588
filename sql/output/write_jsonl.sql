copy piece to $path (format json);
