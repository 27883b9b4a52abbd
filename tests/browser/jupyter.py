"""Starts a real JupyterLab that looks nothing up, and works a notebook in it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, ROOT, free_port

_OFFLINE = {
    "news_url": None,
    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "extension_manager": "readonly",
    "expose_app_in_browser": True,
}
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
}
_RUN_CELL = """async ([place, source]) => {
    const notebook = jupyterapp.shell.currentWidget.content;
    if (source !== null) notebook.model.sharedModel.insertCell(place, { cell_type: "code", source });
    notebook.activeCellIndex = place;
    await jupyterapp.commands.execute("notebook:run-cell");
    return notebook.widgets[place].model.toJSON().outputs;
}"""


@contextmanager
def jupyter_lab(home):
    """Yields its `url`, its `token` and the `folder` that it serves. It reads and writes only under `home`."""
    lab = SimpleNamespace(token=secrets.token_hex(16), folder=home / "notebooks", port=free_port())
    lab.url = f"http://127.0.0.1:{lab.port}"
    lab.folder.mkdir()
    server = {"ip": "127.0.0.1", "port": lab.port, "port_retries": 0, "allow_root": True, "root_dir": str(lab.folder)}
    config = {"LabApp": _OFFLINE | {"open_browser": False}, "ServerApp": server}
    _write(home / "config" / "jupyter_lab_config.json", config)
    for name, settings in _SETTINGS.items():
        _write(home / "config" / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings", settings)
    places = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython"}
    env = os.environ | {name: str(home / folder) for name, folder in places.items()} | {"JUPYTER_TOKEN": lab.token}
    env["PYTHONPATH"] = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])
    with (home / "log").open("w") as log:
        process = subprocess.Popen([sys.executable, "-m", "jupyterlab"], env=env, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _is_listening(lab.port):
            assert process.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield lab
    finally:
        for each in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


class Notebook:
    def __init__(self, page, lab, name):
        self.page = page
        page.goto(f"{lab.url}/lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={lab.token}")
        self.cells = page.locator(".jp-Notebook .jp-Cell")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"() => {kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'")

    def run(self, place, source=None):
        """Runs a cell, which is a new one if its source is given. Returns what it printed."""
        outputs = self.page.evaluate(_RUN_CELL, [place, source])
        assert [each for each in outputs if each["output_type"] == "error" or each.get("name") == "stderr"] == []
        return "".join("".join(each.get("text", "")) for each in outputs).strip()

    def add(self, source):
        return self.run(self.cells.count(), source)

    def start(self, source):
        """As `add`, without waiting for the end."""
        self.page.evaluate(f"(cell) => {{ ({_RUN_CELL})(cell); }}", [self.cells.count(), source])

    def stepper(self, place):
        stage = self.cells.nth(place).locator(".stage")
        expect(stage).to_have_attribute("aria-busy", "false")
        return stage

    def command(self, name):
        self.page.evaluate("async (name) => { await jupyterapp.commands.execute(name); }", name)


def _write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
