import os
import subprocess
import sys

import psutil
from playwright.sync_api import expect

from tests.browser.actions import click, drawn, press, step_count
from tests.browser.driver import ROOT, serving


def listening(server):
    return {each.laddr.ip for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"}


def handshake(server, host):
    """The status with which the server answers a WebSocket request for this host name."""
    from http.client import HTTPConnection

    connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    connection.request(
        "GET", "/_stcore/stream", headers={"Host": host, "Sec-WebSocket-Key": "A" * 22 + "==", **upgrade}
    )
    status = connection.getresponse().status
    connection.close()
    return status


def test_by_default_only_this_computer_is_served(server):
    assert listening(server) == {"127.0.0.1"}
    assert (handshake(server, "localhost"), handshake(server, "classroom.example")) == (101, 403)


def test_serving_a_class_is_an_explicit_flag():
    with serving("--serve") as server:
        assert listening(server) <= {"0.0.0.0", "::"}
        assert handshake(server, "classroom.example") == 101


def test_streamlit_run_works_and_a_deep_link_may_come_first(visit):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port")
    with serving(command=command) as server:
        page = visit("cs444_weights?c_at=9", url=server.url)
        expect(page.locator(".amount").first).to_have_text("0.166825")
        expect(page.get_by_role("link", name="Step through")).to_be_visible()
        assert listening(server) == {"127.0.0.1"}


def test_the_wheel_works_outside_the_checkout_and_can_offer_a_c_library(visit, tmp_path, examples):
    install = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--target",
        tmp_path / "site",
        ROOT,
    ]
    subprocess.run([sys.executable, *install], check=True)
    subprocess.run(["cc", "-shared", "-fPIC", examples / "world.c", "-o", tmp_path / "world.so"], check=True)
    qlearn, env = tmp_path / "site" / "bin" / "qlearn", os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.run(
        [qlearn, "--world", "mitchell"], cwd=tmp_path, env=env, capture_output=True, text=True, check=True
    )
    assert printed.stdout.startswith("state: 0 V: ")
    offer = ("--world", "world.so", "--header", examples / "world.h")
    with serving(*offer, command=(qlearn, "app", "--no-browser", "--port"), cwd=tmp_path, env=env) as server:
        page = visit(url=server.url)
        press(page, "ArrowRight")
        assert (step_count(page), drawn(page, "q")) == (1, ["0"])
        expect(page.locator(".command")).to_contain_text("--world world.so")
        assert listening(server) == {"127.0.0.1"}
        assert not any(part.path.endswith("/world.so") for part in psutil.Process(server.pid).memory_maps())
        click(page, "Worlds", role="link")
        expect(page.locator(".card").first).to_contain_text("surveyed")
