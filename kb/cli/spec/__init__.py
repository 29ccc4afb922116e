"""The subcommands of `kb spec`."""
