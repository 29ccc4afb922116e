"""Pull requests: what is pushed, what is written on them, and the workflows that do it."""
