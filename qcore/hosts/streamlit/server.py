"""What all visitors share: the process, and its threads."""

import functools
import gc
import socket
import threading
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit import net_util

from qcore.hosts.streamlit import turns
from qcore.runs.warm_up import warm_up
from qcore.screens.base.jobs import Job

_QUICK_JOB_SECONDS = 0.1


def stay_offline() -> None:
    """Streamlit asks an outside service for this machine's address, and has no setting against it."""
    net_util.get_external_ip = functools.cache(lambda: None)


@functools.cache
def prepare() -> None:
    stay_offline()
    _send_without_delay()
    warm_up()
    # The libraries' objects never die; spare the collector from walking them in the middle of a step.
    gc.freeze()


def _send_without_delay() -> None:
    """Turn off Nagle's algorithm, under which the end of each reply waits 40 ms for an acknowledgement of its start.

    Asyncio would, but does not take Streamlit's socket for TCP. Later connections inherit this from the listening one.
    """
    port = st.get_option("server.port")
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):  # it has been closed
                if each.getsockname()[1] == port:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def start_job(job: Job[Any]) -> None:
    """A quick job is waited for, so that no progress bar flashes by."""
    thread = threading.Thread(target=job.run, daemon=True)
    thread.start()
    thread.join(_QUICK_JOB_SECONDS)
    job.on_progress = turns.give_way
