"""Pictures of a game.

    moves ─► picture ─► text or svg

A *picture* is a row of *panels*, each the well at one moment, with a caption under them.
Panels wrap as words do, and those that stand side by side are a *band*. They share a floor, so each
is drawn as many rows deep as the band's tallest.
"""
