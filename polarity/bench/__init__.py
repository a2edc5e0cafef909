"""The benchmark: protocols, runner, statistics and reports."""
