"""Puts the server's entry into the settings of coding agents, and leaves the rest of those files as it was."""
