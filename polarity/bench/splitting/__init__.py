"""Which rows are trained on and which are tested."""
