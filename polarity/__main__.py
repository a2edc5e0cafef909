"""`python -m polarity`, the same as the `polarity` command."""

import sys

from polarity.cli import main

if __name__ == "__main__":
    sys.exit(main())
