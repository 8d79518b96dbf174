"""Plays many games at once, one in each lane of a vector. docs/engine.md explains how.

Read `twins` first: it has the same ideas in plain Python, for one game. Then follow a block:

    dispatcher     takes it through these steps, and chooses the kernel
    pair_scanner   turns its text into codes, or else `word_scanner` does
    batch          holds the codes, cuts them into a slice for each lane, and reads the results
    skyline        is the kernel for games that clear no row,
    window         is the one for games that clear many,
    broad          and the one for other rules
    retries        plays the short games again on which a kernel gave up, in a deeper window
    guide          plays the long ones, and skips most of their moves on a `lazy_well`

`kernel` declares what scanners and kernels have in common. They are written against vectors.pxd,
and compiled once for each back end: a folder here whose vectors.h supplies those operations for one
instruction set. The .pxd files that have no module hold what several of them inline.
"""
