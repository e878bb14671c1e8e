"""The params and results of every command, as they look on the wire. The daemon and the Python client share them."""
