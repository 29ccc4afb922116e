"""Clients for forges, trackers and an encyclopedia."""
