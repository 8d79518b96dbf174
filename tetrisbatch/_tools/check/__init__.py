"""Compares another program's answers with ours.

A *case* is one input, given to one run of the program. A *kind* is a named list of cases that
look for the same bug. A game's *examiner* lists the kinds, judges a run, and shrinks a *failure*.

    tetris_cases, fillit_cases ─► tetris, fillit ─► examination ─► grading ─► report
                                   │          │             │
                                 program    shrink        memory
"""
