"""The game under any rules, in plain Python. For the standard game alone, read `reference.py`.

A line is made of *words*, such as `T3r1s2`. Its *move*, `T3r1`, drops a T in column 3 after one
quarter *turn*. Its *suffix*, `s2`, then calls a *movement*: a function that the rules have given
the letter s, and that moves the piece after it has landed. The standard game has only moves.

Each module imports only from those that are listed before it:

    shape           a piece's cells
    movement        `Placement`, and the call of a user's movement
    plugins         movements that packages offer, and how any movement reaches a worker
    movements_file  movements that a .py file offers
    rules_file      the TOML form of the rules
    rules           `Rules`
    moves           how moves are spelt
    headings        how a title differs from a game
    rows            how a board's rows are written
    index           what spares a board from searching its rows
    board           `Board`
    slide           the movement that is built in
"""
