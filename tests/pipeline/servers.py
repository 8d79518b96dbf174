"""Real servers on the loopback address, for tests and benchmarks."""

import re
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.commands import script


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.reply(with_body=False)

    def do_GET(self):
        self.reply(with_body=True)

    def reply(self, with_body):
        site = self.server.site
        if not self.path.startswith("/games"):
            return self.send_error(404 if "missing" in self.path else 500)
        body = site.body
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        start, end = 0, len(body)
        if asked and site.ranges:
            start, end = int(asked[1]), min(int(asked[2]) + 1, end)
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{len(body)}")
            site.ranges_served.append((start, end))
        else:
            self.send_response(200)
        is_read = with_body and end - start > 100 and (site.ranges or not asked)
        fault = site.faults.pop(0) if is_read and site.faults else None
        half = start + (end - start) // 2
        self.send_header("Content-Length", (half if fault == "short" else end) - start)
        self.send_header("ETag", str(hash(body)))
        self.end_headers()
        if fault == "change":
            site.body = body.replace(b"Q", b"L")
        if with_body:
            self.wfile.write(body[start : half if fault else end])

    def log_message(self, *_):
        pass


@contextmanager
def http_site(body, ranges=True, faults=()):
    """Each fault spoils one reply: "drop" cuts it, "short" also states the shorter length."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.handle_error = lambda *_: None  # clients hang up on replies that they do not want
        address = f"127.0.0.1:{server.server_port}"
        server.site = SimpleNamespace(
            body=body,
            ranges=ranges,
            faults=list(faults),
            ranges_served=[],
            address=address,
            url=f"http://{address}/games",
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()


@contextmanager
def dask_cluster(workers=2):
    """A scheduler here, and worker processes that `add_worker` can add to."""
    import distributed

    with ExitStack() as stack:
        scheduler = stack.enter_context(
            distributed.LocalCluster(
                n_workers=0,
                host="127.0.0.1",
                protocol="tcp://",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=50,
            )
        )
        client = stack.enter_context(distributed.Client(scheduler, set_as_default=False))
        processes = []

        def add_worker(*options):
            command = [script("dask"), "worker", scheduler.scheduler_address, "--nthreads=1"]
            command += ["--host=127.0.0.1", "--no-nanny", "--no-dashboard"]
            command += ["--dashboard-address=127.0.0.1:0", *options]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            processes.append(process)

        for _ in range(workers):
            add_worker()
        if workers:
            client.wait_for_workers(workers, timeout=60)
        yield SimpleNamespace(
            address=scheduler.scheduler_address,
            client=client,
            processes=processes,
            add_worker=add_worker,
        )
