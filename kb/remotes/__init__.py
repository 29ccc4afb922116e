"""Clients for forges."""
