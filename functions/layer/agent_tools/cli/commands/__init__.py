"""The commands. Each has a row in `cli.parser`, which names the function here that runs it."""
