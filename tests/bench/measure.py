"""Times whole commands, in turn, and checks that they all print the same."""

import hashlib
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tetrisbatch._tools.generate import generate

# A child's peak memory starts from its parent's, so a small Python starts each command.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
own = "nan"
if sys.platform == "linux":  # where a zombie still tells its own CPU time, without its children's
    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    own = int(open(f"/proc/{child}/schedstat").read().split()[0]) / 1e9
_, status, usage = os.wait4(child, 0)
cpu = usage.ru_utime + usage.ru_stime
print(time.perf_counter() - start, cpu, own, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass
class Figures:
    seconds: float  # these three are medians
    cpu_seconds: float
    own_cpu_seconds: float  # of the first process's first thread
    megabytes: float  # the peak resident memory of the largest process


class Bench:
    def __init__(self, options, folder):
        self.options = options
        self.folder = folder

    def write(self, pieces, name="input"):
        with open(path := self.folder / name, "wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())  # or the write-back would run during the measurement
        return path

    def workload(self, kind, size):
        return self.write(generate(kind, size, 1))

    def baseline(self):
        program = self.folder / "baseline"
        if not program.exists():
            source = Path(__file__).with_name("baseline.c")
            subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        return program

    def race(self, commands, unchecked=(), runs=None, piped_in=""):
        """Figures by name. Only the `unchecked` commands may print something of their own."""
        samples = {name: [] for name in commands}
        expected = None
        for _ in range(runs or self.options.runs):
            for name, command in commands.items():
                figures, digest = self._run(command, piped_in)
                samples[name].append(figures)
                if name not in unchecked and digest != (expected := expected or digest):
                    sys.exit(f"{name} printed other heights than the commands before it")
        found = {}
        for name, taken in samples.items():
            *times, peaks = zip(*taken, strict=True)
            found[name] = Figures(*map(statistics.median, times), max(peaks) * RSS_UNIT / 1e6)
        return found

    def _run(self, command, piped_in):
        launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
        with open(self.folder / "output", "w+b") as output:
            done = subprocess.run(
                launch, input=piped_in, stdout=output, stderr=subprocess.PIPE, text=True
            )
            if done.returncode:
                sys.exit(f"{command} failed:\n{done.stderr}")
            output.seek(0)
            digest = hashlib.file_digest(output, "sha256").digest()
            os.unlink(output.name)
        return list(map(float, done.stderr.split()[-4:])), digest


def header(*titles):
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
