"""Sources in, a proposal out."""
