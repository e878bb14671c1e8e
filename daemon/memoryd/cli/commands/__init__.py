"""The subcommands. Each module has `register(commands)`, and imports anything heavy only inside the function that runs.

A module named after its one subcommand, such as `lsp`, is loaded without the others, so that it starts fast.
"""
