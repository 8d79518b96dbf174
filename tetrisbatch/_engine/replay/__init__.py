"""Plays a line that has a movement. It is the compiled twin of `Board.play`, so read that first.

Each module imports only from those that are listed before it:

    well        the cells: where a piece fits and lands, and which rows clear
    vocabulary  the pieces, and the words that have been parsed
    view        shows a well to a movement, as a `Board` that may only be looked at
    game        splits the line into words, drops each piece, and calls its movements
"""
