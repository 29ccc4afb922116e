"""What a record is: its types, its file format and its field merge. No I/O."""
