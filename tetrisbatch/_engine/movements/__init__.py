"""Plays the lines that have a movement. It is a compiled twin of `Board.play`: read that first.

Each module imports only from those that are listed before it:

    well           has the cells: where a piece fits and lands, and which rows clear
    vocabulary     has the pieces, and the words that have been parsed
    view           shows a well to a movement, as a `Board` that may only be looked at
    game           splits a line into words, drops each piece, and calls its movements
    moving_engine  wraps the engine, and hands the lines that it refuses to a game
"""
