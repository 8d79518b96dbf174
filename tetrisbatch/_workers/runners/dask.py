"""A cluster under a Dask scheduler, which can say how large it is."""

import logging
import pkgutil
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from typing import Any

from tetrisbatch import __version__
from tetrisbatch._errors import without_secrets
from tetrisbatch._workers.runners.cluster import Cluster, other_version, summary

PATIENCE_SECONDS = 5
# It matches tcp://host:8786, host:8786 or [::1]:8786.
_ADDRESS = r"(?ai)((tcp|tls|wss?)://)?([\w.-]+|\[[\da-f:.]+\]):\d{1,5}"


def cluster_of(executor: Executor, cores: int) -> Cluster:
    """Return a runner on it. `cores` is a guess, for an executor that does not tell its size."""
    if type(executor).__module__.startswith("distributed.") and hasattr(executor, "_client"):
        # Dask has no public way from an executor to its client.
        return DaskCluster(executor._client, executor, "the executor")
    return Cluster(executor, cores)


class DaskCluster(Cluster):
    """It waits for workers to come or to come back. `say` tells the user so, once."""

    def __init__(
        self, client: Any, executor: Executor, name: str, say: Callable[[str], None] | None = None
    ) -> None:
        super().__init__(executor, 0, name)
        self._client = client
        self._say = say
        self._counted_at: float | None = None

    def cores(self) -> int:
        if self._counted_at is None:
            self._check_versions()
        if self._counted_at is None or time.monotonic() > self._counted_at + 1:
            with suppress(TimeoutError):
                self._cores = sum(self._ask(self._client.nthreads).values())
            self._counted_at = time.monotonic()
        return super().cores()

    def _still_waiting(self, seconds: int) -> None:
        if seconds == PATIENCE_SECONDS and self._say:
            self._say(f"still waiting for the workers of {self._name}")
            self._say = None

    def _check_versions(self) -> None:
        """Ask with a standard function, which a worker has even if it lacks our package."""
        question = pkgutil.resolve_name, "tetrisbatch:__version__"
        try:
            versions = self._ask(lambda: self._client.run(*question, on_error="return"))
        except TimeoutError:  # A worker that is silent now checks for itself, with each task.
            return
        for worker, version in versions.items():
            has_just_died = isinstance(version, OSError)
            if version != __version__ and not has_just_died:
                raise other_version(f"worker {worker}", version, __version__)

    def _ask(self, question: Callable[[], Any]) -> Any:
        try:
            return _with_time_limit(question)
        except TimeoutError:
            raise
        except Exception as error:
            raise self._broken(error) from None


@contextmanager
def connect(address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    name = f"the scheduler at {without_secrets(address)}"
    # Dask's complaints would quote parts of a secret, and with no address it starts a cluster.
    if not re.fullmatch(_ADDRESS, address):
        raise ConnectionError(f"cannot reach {name}: give an address such as tcp://host:8786")
    logging.disable(logging.CRITICAL)  # Dask logs tracebacks of what we report in one line.
    try:
        import distributed
    except ImportError:
        hint = 'pip install ".[cluster]" in the checkout'
        raise OSError(f'--scheduler needs the "cluster" extra ({hint})') from None
    # Dask's finalizer blocks for a minute on a client that never connected, and we close ours.
    new_client = type("Client", (distributed.Client,), {"__del__": lambda _: None})
    try:
        client = _with_time_limit(lambda: new_client(address, set_as_default=False))
    except Exception as error:
        cause = "no answer" if isinstance(error, TimeoutError) else summary(error)
        raise ConnectionError(f"cannot reach {name}: {cause}") from None
    try:
        yield DaskCluster(client, client.get_executor(pure=False), name, say)
    finally:
        with suppress(Exception):
            client.close(timeout=0.5)


def _with_time_limit(action: Callable[[], Any]) -> Any:
    """Dask's own time limits do not cover a port that accepts, and then says nothing."""
    future: Future[Any] = Future()

    def attempt() -> None:
        try:
            future.set_result(action())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return future.result(PATIENCE_SECONDS)
