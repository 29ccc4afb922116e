"""The CI jobs that `kb ci init` writes, for the code's branches and for the knowledge branch."""
