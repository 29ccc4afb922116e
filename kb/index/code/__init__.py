"""The words and vectors of the code in a working tree."""
