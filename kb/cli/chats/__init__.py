"""The subcommands of `kb chats`, one in each module."""
