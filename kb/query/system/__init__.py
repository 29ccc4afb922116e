"""Answers about the system: its graph, and where that meets the code."""
