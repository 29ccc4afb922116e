"""The pre-commit hook: where git looks for it, putting it there and taking it away, and whether it really runs."""

# What `kb hook run` exits with for findings. A crash cannot be mistaken for it, as it can for 1.
BLOCKED = 65
