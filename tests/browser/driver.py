"""Starts the real app and a real Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
QLEARN = [sys.executable, "-m", "qcore"]
PATIENCE_MS = 90_000  # any answer may have to wait for Numba to compile a loop, on a busy machine
SETTLED = """() => !document.querySelector('[data-test-script-state]:not([data-test-script-state=notRunning])')
    && document.querySelector('.stage')?.dataset.page
        === (location.pathname.split('/').pop().replace(/(index)?[.]html$/, '') || 'step_through')
    && !document.querySelector('.stage[aria-busy=true], .stage progress')
    && (!document.querySelector('.stage[data-ticking]')
        || document.querySelector('[data-act=play]')?.textContent.startsWith('Pause'))
    && [...document.querySelectorAll('[data-figure]')].every(box => !box.clientWidth || box.querySelector('svg'))"""
# The page's timers fire in order however slow the machine is, so this one follows those that the last frame set.
AFTER_TIMERS = "() => new Promise((done) => setTimeout(done, 250))"


def chromium_path():
    """CHROMIUM, or one on the PATH; None leaves it to Playwright's own download."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, command=(*QLEARN, "app", "--no-browser", "--port"), cwd=ROOT, env=None, port=None):
    """Yields the server's process, with its address as `.url`. The port goes after `command`."""
    port = port or free_port()
    with tempfile.TemporaryFile("w+") as output:
        server = subprocess.Popen(
            [*command, str(port), *map(str, arguments)], cwd=cwd, env=env, stdout=output, stderr=output
        )
        server.url, server.port, server.output = f"http://127.0.0.1:{port}", port, output
        try:
            for _ in range(900):
                if server.poll() is not None or _is_up(server.url):
                    break
                time.sleep(0.1)
            assert _is_up(server.url), server_output(server)
            yield server
        finally:
            # The server compiles in a process of its own, which would outlive it.
            with suppress(psutil.NoSuchProcess):
                for child in psutil.Process(server.pid).children(recursive=True):
                    child.kill()
            server.terminate()
            try:
                server.wait(10)
            except subprocess.TimeoutExpired:
                server.kill()


def server_output(server):
    return os.pread(server.output.fileno(), 1_000_000, 0).decode()


def settle(page):
    """Wait until every press has been answered, every figure drawn and the address written. Only Play may go on."""
    page.wait_for_function(SETTLED, timeout=PATIENCE_MS)
    page.evaluate(AFTER_TIMERS)
    page.wait_for_function(SETTLED, timeout=PATIENCE_MS)


def _is_up(url):
    try:
        with urllib.request.urlopen(f"{url}/_stcore/health", timeout=2):
            return True
    except OSError:
        return False
