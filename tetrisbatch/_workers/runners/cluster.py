"""A runner on any `concurrent.futures` executor."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait
from typing import Any

import tetrisbatch
from tetrisbatch._errors import printable, without_secrets
from tetrisbatch._workers.runners.packets import Packet, Reply, Slot, results_of, run_packed
from tetrisbatch._workers.runners.runner import CALLS_PER_CORE, Call, T


class Cluster:
    """It is a `Runner` whose workers share no memory with us. `name` stands for it in errors."""

    def __init__(self, executor: Executor, cores: int, name: str = "the executor") -> None:
        self._executor = executor
        self._cores = cores
        self._name = name
        self._pending: set[Future[Any]] = set()

    def cores(self) -> int:
        return max(1, self._cores)

    def max_pending(self) -> int:
        return CALLS_PER_CORE * self.cores()

    def submit(self, call: Call[T]) -> Iterator[T]:
        request = _Request(Slot().pack(call))
        try:
            future = self._executor.submit(_run, request)
        except Exception as error:
            raise self._broken(error) from None
        self._pending.add(future)
        return self._results(call, future)

    def close(self) -> None:
        """Cancel our calls. The executor is its owner's to shut down."""
        while self._pending:
            self._pending.pop().cancel()

    def _results(self, call: Call[T], future: Future[Reply]) -> Iterator[T]:
        seconds = 0
        while not (future.cancelled() or wait([future], timeout=1).done):
            seconds += 1
            self._still_waiting(seconds)
        self._pending.discard(future)
        try:
            reply = future.result()
        except Exception as error:
            raise self._broken(error) from None
        yield from results_of(reply, Slot(), call)

    def _still_waiting(self, seconds: int) -> None:
        """A bare executor cannot tell why a call takes long, so there is nothing to say."""

    def _broken(self, error: Exception) -> ConnectionError:
        return ConnectionError(f"{self._name} failed: {summary(error)}")


class _Request:
    """It shows nothing of the call, as Dask logs its arguments, and a URL may hold a secret."""

    def __init__(self, call: Packet) -> None:
        self.call = call
        self.version = tetrisbatch.__version__


def _run(request: _Request) -> Reply:
    if request.version != tetrisbatch.__version__:
        return Reply([], other_version("a worker", tetrisbatch.__version__, request.version))
    return run_packed(request.call, Slot())


def other_version(worker: str, theirs: object, ours: str) -> OSError:
    has = f"tetrisbatch {theirs}" if isinstance(theirs, str) else "no tetrisbatch"
    return OSError(f"{worker} has {has}, and this client has {ours}: install the same on both")


def summary(error: Exception) -> str:
    return printable(without_secrets(f"{type(error).__name__} {error}".strip()), 200)
