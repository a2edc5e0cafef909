"""The parts of every scorer: a table of chunks, a trie of phrases, and counting."""
