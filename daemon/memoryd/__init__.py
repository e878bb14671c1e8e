"""Long-term memory for AI agents, served by one local daemon."""

__version__ = "0.1.0"
