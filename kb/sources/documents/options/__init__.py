"""The options that a decision weighed: which they are, which was chosen, and why the others were not."""
