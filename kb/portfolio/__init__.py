"""The personal layer: what one user's projects share. It never enters a project's branch."""
