"""`python -m smartspider`."""

import sys

from smartspider.cli import main

if __name__ == "__main__":
    sys.exit(main())
