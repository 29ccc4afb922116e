"""What happened to the knowledge, told in records and edges."""
