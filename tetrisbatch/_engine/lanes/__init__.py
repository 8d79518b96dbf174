"""Plays many games at once, one in each lane of a vector. docs/engine.md explains how.

This builds on ../table.pxd, ../reader.py and ../flat.py. Read `twins` next: it has the ideas of
this folder in plain Python, for one game. Then follow a block:

    dispatcher     takes it through these steps, and chooses the kernel
    pair_scanner   turns its text into codes, or else `word_scanner` does
    batch          holds the codes, cuts them into a slice for each lane, and reads the results
    skyline        is the kernel for games that clear no row,
    window         is the one for games that clear many,
    broad          and the one for other rules
    retries        plays the short games again on which a kernel gave up, in a deeper window
    guide          plays the long ones, and skips most of their moves on a `lazy_well`

`kernel` declares what scanners and kernels have in common. They inline these files:

    vectors.pxd    has the operations on vectors
    scanning.pxd   finds delimiters and line ends, for both scanners
    transpose.pxd  loads the next codes of every lane
    columns.pxd    reaches the columns under a piece, for `skyline` and `window`
    watch.pxd      tells when a row may be full, for `skyline` and `broad`
    entry.pxd      lays out a move, for `broad`

Scanners and kernels are compiled once for each back end: a folder here whose vectors.h supplies the
operations of vectors.pxd for one instruction set.
"""
