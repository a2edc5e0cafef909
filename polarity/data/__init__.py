"""Datasets: users' files and the catalogue of named corpora."""
