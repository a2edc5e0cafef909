"""`python -m polarity.bench`, the same as `polarity bench`."""

from polarity.cli import program

if __name__ == "__main__":
    program("bench")
