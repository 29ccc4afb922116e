"""Answers from the knowledge: listing, look-up and search."""
