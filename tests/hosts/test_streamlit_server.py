import socket
import threading

from qcore.hosts.streamlit import server, turns
from qcore.screens.base.jobs import Job


def test_present_and_later_connections_send_without_delay(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        monkeypatch.setattr(server.st, "get_option", {"server.port": address[1]}.get)
        with socket.create_connection(address) as client, listener.accept()[0] as present:
            server._send_without_delay()
            with socket.create_connection(address), listener.accept()[0] as later:
                flags = [each.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) for each in (present, later, client)]
    assert list(map(bool, flags)) == [True, True, False]


def report_during_a_frame():
    """Starts a job that reports its progress once. Gives the event of its having gone on from there."""
    may_report, went_on = threading.Event(), threading.Event()

    def work(progress):
        may_report.wait()
        progress(0.5)
        went_on.set()

    server.start_job(Job("key", work))
    may_report.set()
    return went_on


def test_a_job_waits_while_a_frame_is_made(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT_SECONDS", 600)
    with turns.making_a_frame():
        went_on = report_during_a_frame()
        assert not went_on.wait(0.2)
    assert went_on.wait(60)


def test_frames_without_end_do_not_stop_a_job():
    with turns.making_a_frame():
        assert report_during_a_frame().wait(60)
