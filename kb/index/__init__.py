"""The caches. Each can be deleted, and is rebuilt from the files."""
