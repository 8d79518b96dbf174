"""Compares another program's answers with ours.

A *case* is one input, given to one *run* of the program. A *kind* is a named list of cases that
look for the same bug. A game's *examiner* lists the kinds, judges a run, and *shrinks* a failing
case to a small one. A *finding* says how the program did on one kind. For --scale, a *workload* is
a sort of input that comes in any size, and a *measurement* is one run's time and memory on it.

Read from the top down:

    grading          checks each program, and prints what `report` has put into words
    examination      leads one program through the kinds and the workloads
    memory           watches whether a program's memory grows
    tetris, fillit   are the examiners, with their cases in `tetris_cases` and `fillit_cases`
    shrink           searches for a smaller case that fails
    failure          names the ways in which a run can fail
    program          makes one run, with `stopwatch`, `suspension` and `descendants`
"""
