"""Builds the static site, and serves it from a sub-folder as a plain file server does. The benchmarks use this too."""

import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.browser.driver import QLEARN, ROOT

SUB_FOLDER = "courses/cs444/qstep"


class _Handler(SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.asked.append((self.path, int(code)))

    def log_message(self, *_):
        pass

    def guess_type(self, path):
        is_known = self.server.knows_types or str(path).endswith((".html", ".js", ".css"))
        return super().guess_type(path) if is_known else "application/octet-stream"


def build_site(root, *arguments):
    """Gives what the command printed."""
    command = [*QLEARN, "site", "-o", root / SUB_FOLDER, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def serving_files(root, knows_types=True):
    """Yields the server, with the site's address as `.url`, and each request's path and status in `.asked`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=root)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/{SUB_FOLDER}"
        server.asked, server.knows_types = [], knows_types
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
