"""`python -m polarity`, the same as the `polarity` command."""

from polarity.cli import program

if __name__ == "__main__":
    program()
