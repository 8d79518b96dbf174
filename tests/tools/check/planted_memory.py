"""A program for games of one Q, which uses memory in the way that its argument names."""

import mmap
import sys
import time
from collections import deque


def lines(habit):
    if habit == "reads-all":
        return sys.stdin.read().splitlines()
    if habit == "reads-lines":
        return sys.stdin.readlines()
    if habit == "maps":
        return iter(mmap.mmap(0, 0, access=mmap.ACCESS_READ).readline, b"")
    return sys.stdin


def main(habit, seconds_a_line="0"):
    pause = float(seconds_a_line)
    kept = deque(maxlen={"keeps-lines": None, "warms-up": 400_000}.get(habit, 1))
    answers = []
    for line in lines(habit):
        kept.append(line)
        if pause:
            time.sleep(pause)
        if habit == "answers-last":
            answers.append(2)
        else:
            print(2)
    for answer in answers:
        print(answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
