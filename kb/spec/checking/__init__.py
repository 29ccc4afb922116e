"""Holds a spec to its form (lint), and to the graph and the decisions (review)."""
