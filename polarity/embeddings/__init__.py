"""Word vectors and the Word Mover's Distance."""
