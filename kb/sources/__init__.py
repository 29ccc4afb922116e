"""Turns bytes into facts, and writes nothing."""
