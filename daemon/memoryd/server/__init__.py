"""The daemon's process: its life, its socket and its connections."""
