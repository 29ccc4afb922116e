"""Answers for a coding agent: items of one shape, best first, within a budget of tokens."""
