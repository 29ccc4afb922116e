"""Takes each field of a decision from its outline."""
