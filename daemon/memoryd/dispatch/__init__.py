"""How a command is declared, and the one way that every interface runs it."""
