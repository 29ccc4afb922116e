"""Claude Code: one log of JSON lines for each session."""
