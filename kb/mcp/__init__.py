"""The door for coding agents: a server for the Model Context Protocol."""
