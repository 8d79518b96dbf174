"""Pictures of a game.

    moves ─► picture ─► text or svg

A *picture* is a row of *panels*, each the well at one moment, with a caption under them.
"""
