"""What the schema and HTTP domains add to a cold index, and the capture proxy to a request.

python -m bench.runtime REPOSITORY
"""

import argparse
import http.client
import json
import os
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.domains.protocol import Domain, Sources
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.snapshot.contribution import Contribution
from tests.harness import FIRSTHAND
from tests.indexer.indexing import indexer

REQUESTS = 300
BODY = json.dumps([{"id": number, "name": "item"} for number in range(100)]).encode()
PATIENCE_SECONDS = 1800


def timed(kind: type[Domain], seconds: dict[str, float]) -> type[Domain]:
    class Timed(kind):  # type: ignore[valid-type,misc]
        def refresh(self, sources: Sources) -> Contribution:
            started = time.thread_time()
            contribution: Contribution = super().refresh(sources)
            seconds.setdefault(kind.name, time.thread_time() - started)
            return contribution

    return Timed


def cold_index(repository: Path, home: Path) -> None:
    seconds: dict[str, float] = {}
    started = sum(os.times()[:4])
    with indexer(home, domains=[timed(SchemaDomain, seconds), timed(HttpDomain, seconds)]) as trees:
        trees.view(str(repository), ("schema", "http"), PATIENCE_SECONDS)
    whole = sum(os.times()[:4]) - started
    print(f"Cold index: {whole:.1f} CPU s")
    for name, each in sorted(seconds.items()):
        print(f"  {name}: {each:.2f} CPU s, {each / whole:.1%}")


class Application(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, *_: object) -> None:
        pass


def request_times(url: str) -> str:
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    times = []
    for number in range(REQUESTS):
        started = time.perf_counter()
        connection.request("GET", f"/items/{number}")
        assert connection.getresponse().read() == BODY
        times.append(time.perf_counter() - started)
    return f"fastest {min(times) * 1000:.1f} ms, median {median(times) * 1000:.1f} ms"


def proxied_requests(repository: Path, home: Path) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Application)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    target = f"http://127.0.0.1:{server.server_port}"
    command = [FIRSTHAND, "proxy", "--target", target, "--repo", str(repository), "--json"]
    environment = {**os.environ, "FIRSTHAND_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as proxy:
        try:
            assert proxy.stdout
            url = json.loads(proxy.stdout.readline())["url"]
            direct, proxied = request_times(target), request_times(url)
        finally:
            proxy.terminate()
    print(f"A request for {len(BODY):,} bytes\n  direct: {direct}\n  captured: {proxied}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    repository = parser.parse_args().repository.resolve()
    with tempfile.TemporaryDirectory() as home:
        cold_index(repository, Path(home))
        proxied_requests(repository, Path(home))


if __name__ == "__main__":
    main()
