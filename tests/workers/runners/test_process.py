"""Workers start safely from any program, by every start method."""

import sys

import pytest

from tests.commands import execute, linux_only

# The script has no main guard, so it would print twice if a worker ran it again.
START = """
import multiprocessing, sys, threading, time
import psutil, tetrisbatch
print("started")

def forks():
    us = psutil.Process()
    return {"ForkProcess" for child in us.children() if child.cmdline() == us.cmdline()}

def play(source=sys.argv[1], **options):
    found = tetrisbatch.heights(source, workers=2, chunk_size=512, **options)
    first = [next(found) for _ in range(300)]
    print(*{type(worker).__name__ for worker in multiprocessing.active_children()} or forks())
    print(*first, *found, sep="\\n")
"""


def run_script(tmp_path, games, text):
    (script := tmp_path / "program.py").write_text(text)
    done = execute(sys.executable, script, games.path, stdin=games.text)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    ("method", "kind"), [("fork", "Fork"), ("forkserver", "ForkServer"), ("spawn", "Spawn")]
)
def test_every_start_method(tmp_path, games, method, kind):
    program = f"{START}\nmultiprocessing.set_start_method({method!r})\nplay()\nplay('-')"
    assert (
        run_script(tmp_path, games, program) == "started\n" + f"{kind}Process\n{games.output}" * 2
    )


@linux_only
def test_a_fork_does_without_multiprocessing(tmp_path, games):
    program = """
import sys, psutil, tetrisbatch
found = tetrisbatch.heights(sys.argv[1], workers=2, chunk_size=512)
next(found)
print(len(psutil.Process().children()), "multiprocessing" in sys.modules)
"""
    assert run_script(tmp_path, games, program) == "2 False\n"


@pytest.mark.parametrize("method", [None, "fork"])
def test_beside_a_thread_that_is_importing_the_engine(tmp_path, games, method):
    program = f"""{START}
multiprocessing.set_start_method({method!r}, force=True)
is_importing = threading.Event()

def slow_down(event, arguments):
    if event == "import" and ".lanes." in arguments[0] and arguments[1]:
        if threading.current_thread().name == "other":
            is_importing.set()
            time.sleep(0.3)

sys.addaudithook(slow_down)
threading.Thread(target=tetrisbatch.height, args=["Q0," * 999], name="other").start()
is_importing.wait(10)
threading.Thread(target=time.sleep, args=[100], daemon=True).start()
found = tetrisbatch.heights(sys.argv[1], workers=2, chunk_size=4096)
print(next(found), *{{type(worker).__name__ for worker in multiprocessing.active_children()}})
print(*found, sep="\\n")
assert multiprocessing.get_start_method(allow_none=True) == {method!r}
"""
    expected = games.output.replace("\n", " SpawnProcess\n", 1)
    assert run_script(tmp_path, games, program) == f"started\n{expected}"


def test_a_movement_of_the_main_module_reaches_spawned_workers(tmp_path, games):
    program = """
import multiprocessing, os, tetrisbatch

def to_the_left_in_a_worker(board, at, number):
    return at._replace(column=0, row=board.height) if multiprocessing.parent_process() else at

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    rules = tetrisbatch.Rules(movements={"w": to_the_left_in_a_worker})
    found = tetrisbatch.heights(["Q0,Q4w0"] * 500, rules=rules, workers=2, chunk_size=100)
    print(max(found))
"""
    assert run_script(tmp_path, games, program) == "4\n"
