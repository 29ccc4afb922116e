"""Keeps the caches level with the files and the refs, ahead of the readers that would otherwise do it."""
