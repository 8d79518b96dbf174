"""Dask on this machine: its speed, and what one task costs the client and the scheduler."""

import time

from tests.bench.measure import header, row
from tests.bench.tetris import rate, run
from tests.commands import script
from tests.servers import dask_cluster

TASKS = 2000


def report(bench):
    with dask_cluster(workers=2) as dask:
        far = ("--scheduler", dask.address)
        path = bench.workload("random", bench.options.size * 2)
        local, remote = bench.race({"local": run(path, 2), "dask": run(path, 1, *far)}).values()
        header("Local MB/s", "Dask MB/s", "Client's peak MB")
        row(f"{rate(path, local):,.0f}", f"{rate(path, remote):,.0f}", round(remote.megabytes))

        path = bench.workload("random", TASKS * 65536)  # enough in each for a full histogram
        fresh = 'rm -rf "$0"; exec "$@" --output-dir "$0"', bench.folder / "parts"
        commands = {
            "`stats`": [script("tetrisbatch"), "stats", path, *far],
            "`run --output-dir`": ["sh", "-c", *fresh, *run(path, 1, *far)],
            "`run`": run(path, 1, *far),
        }
        print()
        header("CPU time", "Client's start, s", "Client, ms a task", "Scheduler, ms a task")
        for name, command in commands.items():
            one, idle = _cpu_seconds(bench, command, "1G")
            many, busy = _cpu_seconds(bench, command, "64K")
            costs = (f"{cost / TASKS * 1e3:.2f}" for cost in (many - one, busy - idle))
            row(name, f"{one:.2f}", *costs)


def _cpu_seconds(bench, command, chunk_size):
    """The client's, and the scheduler's, which runs in this process."""
    before = time.process_time()
    [client] = bench.race({"": [*command, "--chunk-size", chunk_size]}, runs=3).values()
    return client.cpu_seconds, (time.process_time() - before) / 3
