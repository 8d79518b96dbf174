"""Programs that misbehave, and the table of time and memory."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.commands import script, tetrisbatch
from tests.tools.check.reports import PYTHON, failures_found_by, failures_of, planted
from tetrisbatch._tools.check import report
from tetrisbatch._tools.check.examination import Result, measure
from tetrisbatch._tools.check.program import Program
from tetrisbatch._tools.check.tetris import TetrisExaminer


def verdict_on(shell_script, timeout=30):
    _, failure = TetrisExaminer(Program(["sh", "-c", shell_script], timeout)).attempt("Q0\n")
    return failure and failure.verdict


def wait_for(path):
    while not path.exists():
        time.sleep(0.01)


def is_running(pid_file):
    for _ in range(500):  # macOS buries an orphan in its own time
        try:
            os.kill(int(pid_file.read_text()), 0)
        except ProcessLookupError:
            return False
        time.sleep(0.01)
    return True


@pytest.mark.parametrize(
    ("shell_script", "verdict"),
    [
        ("echo 2", None),
        (r"printf ' 2\r\n'", None),
        ("printf 2", None),
        ("head -c 5000000 /dev/zero >&2; echo 2", None),
        ("echo 3", "wrong answer"),
        (r"printf '\377\n'", "wrong answer"),
        ("true", "missing output"),
        ("echo 2; echo 2", "extra output"),
        ("echo 2; echo", "extra output"),
        ("echo 2; exit 3", "crash"),
        ("kill -KILL $$", "crash"),
        ("yes 2", "endless output"),
        ("cat /dev/zero", "endless output"),
    ],
)
def test_verdicts(shell_script, verdict):
    assert verdict_on(shell_script) == verdict


@pytest.mark.parametrize(
    ("shell_script", "verdict"),
    [
        ("echo 2; sleep 600", "time-out"),
        ("exec >&- 2>&-; sleep 600", "time-out"),
        ("trap '' TERM; yes >&2", "time-out"),
        ("while echo 2; do sleep 0.01; done", "endless output"),
    ],
)
def test_verdicts_at_the_time_limit(shell_script, verdict):
    assert verdict_on(shell_script, timeout=0.5) == verdict


@pytest.mark.parametrize(
    ("then", "timeout", "verdict"),
    [("echo 2", 30, None), ("wait", 1, "time-out"), ("yes", 30, "endless output")],
)
def test_a_child_is_not_left_behind(tmp_path, then, timeout, verdict):
    assert verdict_on(f"sleep 600 & echo $! > '{tmp_path}/pid'; {then}", timeout) == verdict
    assert not is_running(tmp_path / "pid")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to their ancestor")
def test_a_daemon_is_not_left_behind_but_a_bystander_is(tmp_path):
    daemon = "import subprocess as s; print(s.Popen(['sleep', '600'], start_new_session=True).pid)"
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        (tmp_path / "pid").write_text(Program([*PYTHON, "-c", daemon], 30).run("", 0).output)
        assert bystander.poll() is None
    assert int((tmp_path / "pid").read_text()) and not is_running(tmp_path / "pid")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_the_check_stops_the_program(tmp_path, number):
    program = ["sh", "-c", "sleep 600 & echo $! > draft; mv draft pid; wait"]
    with subprocess.Popen(
        [script("tetrisbatch"), "check", "--timeout=600", "--", *program],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # even under nohup
    ) as check:
        wait_for(tmp_path / "pid")
        check.send_signal(number)
    assert check.returncode == 128 + number
    assert not is_running(tmp_path / "pid")


def judged_after_a_stop(folder, number, measured):
    """The stop outlasts the time-out, and the program has more to print than a pipe holds."""
    program = "echo $$ > draft; mv draft pid; until [ -e go ]; do sleep 0.01; done; seq 30000"
    judge = f"""
from tetrisbatch._tools.check.program import Program
run = Program(["sh", "-c", {program!r}], 1.5, {measured}).run("", 0)
print(run.status, len(run.output.split()), run.seconds < 1.5)"""
    with subprocess.Popen(
        [sys.executable, "-c", judge], cwd=folder, stdout=subprocess.PIPE, process_group=0
    ) as check:
        wait_for(folder / "pid")
        time.sleep(0.2)
        check.send_signal(number)
        time.sleep(1.6)
        state = psutil.Process(int((folder / "pid").read_text())).status()
        (folder / "go").touch()
        check.send_signal(signal.SIGCONT)
        return check.stdout.read().decode().split(), state == psutil.STATUS_STOPPED


def test_ctrl_z_stops_the_program_and_the_clock(tmp_path):
    assert judged_after_a_stop(tmp_path, signal.SIGTSTP, False) == (["0", "30000", "True"], True)


def test_a_stop_without_warning_spoils_no_verdict_and_no_measure(tmp_path):
    assert judged_after_a_stop(tmp_path, signal.SIGSTOP, True) == (["0", "30000", "True"], False)


def test_no_shell_reads_the_command(tmp_path):
    failures = failures_of(["echo", f"$(touch {tmp_path}/made); *"])
    assert failures["one piece"]["output"] == f"$(touch {tmp_path}/made); *\n"
    assert not os.listdir(tmp_path)


def test_a_programs_text_stays_text():
    done = tetrisbatch("check", "--", "sh", "-c", r"printf '\033[2J\n'; printf '\033]0;x\a' >&2")
    assert "\x1b" not in done.stdout
    assert "output    \\x1b[2J\nstderr    \\x1b]0;x\\x07\n" in done.stdout


@pytest.mark.parametrize(
    ("program", "cause"),
    [("./absent", "No such file"), ("./script", "add a #! line"), ("sh script", "without quotes")],
)
def test_a_program_that_cannot_start(tmp_path, program, cause):
    (tmp_path / "script").write_text("echo 2\n")
    (tmp_path / "script").chmod(0o755)
    done = tetrisbatch("check", "--", program, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"{program}: ") and cause in done.stderr


def test_only_the_first_time_out_is_shrunk():
    failures = failures_found_by(TetrisExaminer(Program(["sleep", "600"], 0.01)))
    assert {failure["verdict"] for failure in failures.values()} == {"time-out"}
    assert [failure["minimal"] for failure in failures.values()] == [True] + [False] * 13


@pytest.mark.parametrize("words", [[], ["--timeout=0", "true"], ["--timeout=nan", "true"]])
def test_wrong_usage(words):
    assert tetrisbatch("check", *words).returncode == 2


def test_peak_memory_is_the_programs_own():
    small, large = (
        Program([*PYTHON, "-c", f"b'x' * {size}"], 30, measured=True).run("", 0).peak_bytes
        for size in (1, 60_000_000)
    )
    assert small < 25e6 and 60e6 < large < 85e6  # pytest itself is larger than the first


def scale_of(command, timeout):
    examiner = TetrisExaminer(Program(list(map(str, command)), timeout, measured=True))
    examiner.workloads, examiner.sizes = ("played", "floor"), (100, 1000, 3000)
    return list(measure(examiner, 1))


def test_the_table_has_the_two_largest_sizes():
    rows = scale_of(planted("tetris", "none"), 100)
    assert [(row.workload, row.size) for row in rows] == [
        (name, size) for name in ("played", "floor") for size in (1000, 3000)
    ]
    assert all(row.seconds > 0 and row.peak_bytes > 1e6 and not row.verdict for row in rows)
    assert report.scale_line(rows[0]).split()[:3] == ["played", "1,000", "bytes"]


def test_at_scale_a_wrong_answer_fails_and_a_time_out_does_not():
    assert not Result([], scale_of(planted("tetris", "ceiling"), 100)).passed
    slow = Result([], scale_of(["sleep", "600"], 0.1))
    assert slow.passed
    assert report.scale_line(slow.measurements[0]).split()[-3:] == ["-", "-", "time-out"]
    sizes = "timed out on played at 100 bytes, floor at 100 bytes"
    assert report.summary(slow) == f"every kind passed; it {sizes}"
    assert report.summary_of_all([slow]) == f"1 of 1 program passed; program 1 {sizes}"
