"""The tasks of a spec: reading them, working them out, and storing them."""
