"""Letting a model from anywhere else train on our splits, and join the table."""
