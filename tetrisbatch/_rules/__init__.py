"""What Tetris is, in plain Python: the pieces, the spelling of moves, and the board."""
