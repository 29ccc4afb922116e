"""The command line: a thin door onto the other packages."""
