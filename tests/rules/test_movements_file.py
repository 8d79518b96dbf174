"""`Rules.load(path, movements=...)`: a .py file's functions, here and on workers."""

import multiprocessing
import os
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from tests.commands import execute
from tests.manual import shown_file
from tests.servers import dask_cluster
from tetrisbatch import Board, InputError, Rules, height, heights
from tetrisbatch._rules.rules import needs_main_module

SPIN = shown_file("extending.md", "spin.py")
STAY = "def spin(board, at, quarters):\n    return at\n"
COUNT_RUNS = """
import os, time
with open({log!r}, "a") as log:
    print(os.getpid(), file=log)
time.sleep(0.05)  # Another thread has time to arrive.
"""


@pytest.fixture(autouse=True)
def beside_the_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("spin.toml").write_text(shown_file("extending.md", "spin.toml"))


def load(source):
    Path("spin.py").write_bytes(source.encode() if isinstance(source, str) else source)
    return Rules.load("spin.toml", movements="spin.py")


def counted(source):
    return COUNT_RUNS.format(log=os.path.abspath("runs")) + source


def runs():
    return Path("runs").read_text().split()


def test_the_manuals_recipe():
    rules = load(SPIN)
    assert [height(game, rules=rules) for game in ("L0t1", "L0")] == [2, 3]
    assert sorted(os.listdir()) == ["spin.py", "spin.toml"]


def test_the_rules_file_alone_runs_no_code():
    Path("spin.py").write_text(counted(SPIN))
    with pytest.raises(InputError, match=r"^spin.toml:4:1: .*needs a movements file"):
        Rules.load("spin.toml")
    assert not Path("runs").exists()


def test_an_edit_takes_effect_and_leaves_earlier_rules_alone():
    first, again, edited = load(SPIN), load(SPIN), load(STAY)
    assert first == again == pickle.loads(pickle.dumps(first)) != edited
    assert [height("L0t1", rules=rules) for rules in (first, edited)] == [2, 3]


def test_the_file_comes_before_the_installed_names():
    Path("spin.toml").write_text('[movements]\ns = "slide"')
    assert load(STAY).movements == {"s": "slide"}
    assert height("Q0,Q0s4", rules=load(STAY + "slide = spin")) == 4


def test_as_windows_saves_it():
    assert height("L0t1", rules=load(SPIN.replace("\n", "\r\n").encode("utf-8-sig"))) == 2


def test_dataclasses_work_and_the_main_block_does_not_run():
    rules = load("""from __future__ import annotations
from dataclasses import dataclass

@dataclass
class Shift:
    step: int
    def __call__(self, board, at, times):
        return at._replace(column=at.column + self.step * times)

spin = Shift(2)
if __name__ == "__main__":
    raise SystemExit(1)
""")
    board = Board(pickle.loads(pickle.dumps(rules)))
    board.play("I0t3")
    assert (board.rows, needs_main_module(rules)) == (["......IIII"], False)


def test_a_module_beside_the_file_is_found_from_any_folder():
    Path("code").mkdir()
    Path("code/kicks.py").write_text(SPIN)
    Path("code/json.py").write_text("raise SystemExit('this hides the standard library')")
    Path("code/random.py").write_text("import json, random\nfrom kicks import spin\nrandom.seed()")
    program = (
        "from tetrisbatch import Rules, height\n"
        "print(height('L0t1', rules=Rules.load('spin.toml', 'code/random.py')))"
    )
    done = execute(sys.executable, "-c", program, env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""})
    assert (done.stdout, done.stderr) == ("2\n", "")
    assert sorted(os.listdir("code")) == ["json.py", "kicks.py", "random.py"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef spin(:", "spin.py:2:10: not valid Python: "),
        ("x = 1\0", "not valid Python: "),
        (b"x = '\xff'", "not valid Python: "),
        ("# coding: absent", "spin.py: not valid Python: unknown encoding"),
        ("x = " + "-" * 100_000 + "1", "not valid Python: "),
        ("\nimport absent", "spin.py:2: cannot be imported: ModuleNotFoundError: No module named"),
        ("def f():\n    1 // 0\nf()", "spin.py:2: cannot be imported: ZeroDivisionError"),
        ("import json\njson.loads('')", "spin.py:2: cannot be imported: JSONDecodeError"),
        ("raise OSError('a\\nb')", r"spin.py:1: cannot be imported: OSError: a\nb"),
        ("raise BaseException", "spin.py:1: cannot be imported: BaseException"),
        ("import sys\nsys.exit(0)", "spin.py:2: cannot be imported: SystemExit: 0"),
        ("#" * (2 << 20), "spin.py: too large for a movements file"),
        ("spin = 3", "spin.toml:4:1: movement t: spin.py has no function 'spin'"),
        (SPIN.replace("def spin", "def turn"), "offers one: the names are slide, turn"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_file_gets_one_line_with_the_place_and_the_cause(source, message):
    with pytest.raises(InputError) as raised:
        load(source)
    line = str(raised.value)
    assert message in line and line.startswith("spin.") and line.isprintable()


def test_a_missing_file_is_named():
    with pytest.raises(FileNotFoundError) as raised:
        Rules.load("spin.toml", movements=Path("absent.py"))
    assert raised.value.filename == "absent.py"


@pytest.mark.parametrize("table", ["movements = 3", "[movements]\nt = 3"])
def test_a_wrong_table_is_still_refused(table):
    Path("spin.toml").write_text(table)
    with pytest.raises(InputError, match=r"^spin.toml:\d:1: movement"):
        load(SPIN)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_worker_runs_the_source_once_without_the_file(method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        worker = pool.submit(os.getpid).result()
        rules = load(counted(SPIN))
        os.remove("spin.py")
        assert list(pool.map(partial(height, rules=rules), ["L0t1"] * 3)) == [2] * 3
        assert pool.submit(height, "L0t1", rules=load(STAY)).result() == 3
    assert runs() == [str(os.getpid()), str(worker)]


def height_in_threads(rules):
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(partial(height, rules=rules), ["L0t1"] * 4))


def test_the_threads_of_a_worker_run_it_once():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(height_in_threads, load(counted(SPIN))).result() == [2] * 4
    assert len(runs()) == 2


def test_a_worker_that_cannot_run_the_file_says_why():
    Path("table").touch()
    rules = load(f"open({os.path.abspath('table')!r}).close()\n{SPIN}")
    os.remove("table")
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(InputError, match=r"t1 failed: spin.py:1: cannot be imported: FileNotFound"),
    ):
        pool.submit(height, "L0t1", rules=rules).result()


def test_a_dask_worker_needs_no_copy_of_the_file():
    Path("games").write_text("L0t1\nL0\n" * 500)
    with dask_cluster(workers=1) as cluster:
        rules = load(counted(SPIN))
        os.remove("spin.py")
        executor = cluster.client.get_executor()
        found = heights("games", rules=rules, executor=executor, chunk_size=1000)
        assert list(found) == [2, 3] * 500
    assert len(set(runs())) == len(runs()) == 2
