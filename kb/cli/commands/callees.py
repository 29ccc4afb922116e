from kb.cli.call_graph import following_command

command = following_command("callees", "Show what a function calls.")
