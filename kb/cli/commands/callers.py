from kb.cli.call_graph import following_command

command = following_command("callers", "Show what calls a function.")
