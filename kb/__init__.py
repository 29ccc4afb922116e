"""kb keeps a team's decisions as plain files in git."""
