"""Starts a daemon in the background, for `memoryd.client.launch`. What it prints is why it did not start."""

import sys

from memoryd import system
from memoryd.errors import MemorydError
from memoryd.home import Home

if __name__ == "__main__":
    system.detach()
    from memoryd.server import lifecycle

    try:
        lifecycle.run(Home(), on_demand=True, on_ready=system.close_standard_streams)
    except MemorydError as error:
        sys.exit(str(error))
