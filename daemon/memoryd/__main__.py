"""`python -m memoryd` is the `memoryd` command."""

import sys

from memoryd.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
