"""Tokens, the integer-coded corpus, negation, n-grams, tags and languages."""
