"""Codex: its CLI, IDE extension and desktop app keep each thread in a log that they call a rollout."""
