copy piece to $path (format csv, header $header);
