"""What reviews talk about, and how they feel about it."""
