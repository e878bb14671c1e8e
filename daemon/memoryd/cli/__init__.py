"""The `memoryd` command. It is a client like any other, and reaches memories only through the daemon."""
