"""Lexicons: reading, matching, expanding and inducing them."""
