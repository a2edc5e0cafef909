"""Metrics, tests of significance, and periods of time."""

#: The level of every test, and what every interval may miss.
ALPHA = 0.05
