-- A read-only connection could still COPY TO, ATTACH and read any file.
set enable_external_access = false;
set lock_configuration = true;
