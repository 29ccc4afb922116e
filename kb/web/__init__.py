"""The web view: one set of files, served on loopback or written as a static site."""
