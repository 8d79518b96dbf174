"""What differs by operating system."""

import os

import pytest

from tetrisbatch import replay
from tetrisbatch._system import usable_cores


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 16),
        ({"proc/self/cgroup": "0::/a/b", "sys/fs/cgroup/a/b/cpu.max": "max 100000"}, 16),
        ({"proc/self/cgroup": "0::/a/b", "sys/fs/cgroup/a/cpu.max": "250000 100000"}, 3),
        (
            {
                "proc/self/cgroup": "3:memory:/\n2:cpu,cpuacct:/docker/1",
                "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "50000",
                "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000",
            },
            1,
        ),
    ],
)
def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cores(str(tmp_path)) == cores


def test_cores_without_an_affinity(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "sched_getaffinity", raising=False)
    assert usable_cores(str(tmp_path)) == os.cpu_count()


def test_nothing_is_mapped_where_that_is_slow(big, monkeypatch, replies):
    expected = replay(big)
    monkeypatch.setattr("tetrisbatch._system.AVOIDS_MAPPING", True)
    monkeypatch.delattr("tetrisbatch._system.mmap")
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert replay(big, workers=2) == expected
    assert any(isinstance(stored, range) for packet in replies for stored in packet)
