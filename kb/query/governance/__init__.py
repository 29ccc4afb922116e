"""The ways in which a decision comes to govern a piece of code."""
