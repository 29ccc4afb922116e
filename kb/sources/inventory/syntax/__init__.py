"""One view of calls, definitions and strings, whatever the programming language."""
