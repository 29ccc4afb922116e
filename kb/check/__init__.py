"""Holds code to the rules of reviewed decisions."""
