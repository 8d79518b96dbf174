"""Pack tetrominoes into the smallest square."""
