"""Real servers on the loopback address, for tests and benchmarks."""

import re
import socketserver
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.commands import script


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers)
        site.requests.append(request)
        etag = f'"{hash(site.body)}"'
        reply = SimpleNamespace(status=200, body=site.body, headers={"ETag": etag})
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if asked and site.ranges and int(asked[1]) >= len(site.body):
            reply.status, reply.body = 416, b""
        elif asked and site.ranges:
            start, end = int(asked[1]), min(int(asked[2]) + 1, len(site.body))
            reply.status, reply.body = 206, site.body[start:end]
            reply.headers["Content-Range"] = f"bytes {start}-{end - 1}/{len(site.body)}"
            site.ranges_served.append((start, end))
        reply.headers["Content-Length"] = len(reply.body)
        if self.command == "GET" and len(reply.body) > 300 and site.faults:
            reply.body = reply.body[: len(reply.body) // 2]
            if site.faults.pop(0) == "short":
                reply.headers["Content-Length"] = len(reply.body)
        site.alter(self, reply)
        self.close_connection = reply.headers.get("Content-Length") != len(reply.body)
        self.send_response_only(reply.status)
        for header in ({"Date": self.date_time_string()} | reply.headers).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(reply.body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def http_site(body, ranges=True, faults=(), alter=lambda request, reply: None, tls=None):
    """Each fault spoils one reply: "drop" cuts it, "short" also states the shorter length.

    `alter` may change each reply's `status`, `headers` and `body`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.handle_error = lambda *_: None  # clients hang up on replies that they do not want
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        address = f"127.0.0.1:{server.server_port}"
        server.site = SimpleNamespace(
            body=body,
            ranges=ranges,
            faults=list(faults),
            alter=alter,
            requests=[],
            ranges_served=[],
            address=address,
            url=f"{'https' if tls else 'http'}://{address}/games",
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()


@contextmanager
def mute_site(hangs_up):
    """A server that answers no request. It hangs up at once, or else stays silent."""
    site = SimpleNamespace(requests=[])

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            site.requests.append(self.rfile.readline())
            if not hangs_up:
                self.rfile.read()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        site.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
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
