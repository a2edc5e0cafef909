"""Why one method wins: the kinds of text that it gets right, and what it understands."""
