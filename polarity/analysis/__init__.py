"""Answers about a file of texts: shares, trends, complaints, and the labels that sharpen them."""
