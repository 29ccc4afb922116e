"""Turns conversations with coding agents into proposals."""
