"""Readers of the file formats that hold settings. Each looks at one file alone."""
