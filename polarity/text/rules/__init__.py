"""The rules for reading text: `words` for one word, and `context` for words together."""
