"""Holds the decisions against the code, and against each other."""
