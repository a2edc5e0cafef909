"""What a matrix of periods says of ageing, and of the remedies for it."""
