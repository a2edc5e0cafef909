"""`python -m polarity.bench`, the same as `polarity bench`."""

import sys

from polarity.cli import main

if __name__ == "__main__":
    sys.exit(main(["bench", *sys.argv[1:]]))
