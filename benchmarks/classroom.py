"""Sixty visitors step once a second while one more runs large sweeps. Then one plays for a long time."""

import asyncio
import json
import random
import statistics
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.common import Result, limit_result
from tests.browser.driver import serving

_VISITORS, _SECONDS, _LONG_PLAY = 60, 30, 3000


class Visitor:
    """Speaks Streamlit's protocol as a browser would, without the cost of drawing."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._numbers = socket, count(1)
        self._page = self._page_hash = self._widget = self._fragment = self.html = ""
        self._seen = 0
        self.wants_tick = False

    async def open(self, page: str, query: str) -> Visitor:
        self._page = page or "step_through"
        message = BackMsg()
        message.rerun_script.page_name = page
        await self._exchange(message)
        await self._send(events=[], opening={"query": query})
        while self.wants_tick:  # a job is running
            await asyncio.sleep(0.25)
            await self.press("tick")
        return self

    async def press(self, act: str) -> float:
        """The round trip, in seconds."""
        return await self._send(events=[{"id": next(self._numbers), "page": self._page, "act": act}])

    async def _send(self, **parts: object) -> float:
        message = BackMsg()
        message.rerun_script.page_script_hash, message.rerun_script.fragment_id = self._page_hash, self._fragment
        state = {"message": {"visit": "benchmark", "seen": self._seen, **parts}}
        message.rerun_script.widget_states.widgets.add(id=self._widget, json_value=json.dumps(state))
        return await self._exchange(message)

    async def _exchange(self, message: BackMsg) -> float:
        started = time.perf_counter()
        await self._socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(), 120))
            self._page_hash = reply.navigation.page_script_hash or self._page_hash
            component = reply.delta.new_element.bidi_component
            if component.id.endswith("stage"):
                self._widget, self._fragment = component.id, reply.delta.fragment_id
                if frame := json.loads(component.bytes)["frame"]:
                    self._seen, self.wants_tick = frame["number"], bool(frame["tick"])
                    self.html = frame["regions"].get("main", self.html)
            if reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - started


async def _lecture(port: int, server: psutil.Process) -> list[Result]:
    async def arrive(page: str, query: str) -> Visitor:
        socket = await connect(f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None)
        return await Visitor(socket).open(page, query)

    async def stepping(visitor: Visitor, first: int) -> list[float]:
        trips, due = [], time.perf_counter() + random.Random(first).random()
        for second in range(_SECONDS):
            await asyncio.sleep(due + second - time.perf_counter())
            trips.append(await visitor.press("step"))
        if f'step-count">{first + _SECONDS:,}<' not in visitor.html:
            raise AssertionError("A visitor did not end on its own step.")
        return trips

    async def sweeping() -> int:
        for done in count():
            if time.perf_counter() > ends:
                return done
            visitor = await arrive(
                "experiments", f"e_view=sweep&e_runs=1000&e_sweep_epochs=2000&e_sweep_p=0.1,0.3&e_seed={done}"
            )
            if "earned" not in visitor.html:
                raise AssertionError("The sweep gave no finding.")
        raise AssertionError

    await arrive("experiments", "")  # waits for the compiled loops and SciPy
    empty = server.memory_info().rss
    worlds = ("starter", "mystery", "aima", "maze", "cliff")
    visitors = [await arrive("", f"world={worlds[n % 5]}&seed={n}&step={100 * n}") for n in range(_VISITORS)]
    ends = time.perf_counter() + _SECONDS
    sweeps, *trips = await asyncio.gather(sweeping(), *(stepping(each, 100 * n) for n, each in enumerate(visitors)))
    p95 = statistics.quantiles([trip for each in trips for trip in each], n=20)[-1]
    each_visitor = (server.memory_info().rss - empty) / _VISITORS / 1e6

    player, sizes = await arrive("", "world=maze&p=0.1&speed=1000&seed=1"), []
    await player.press("play")
    for _ in range(2):
        for _ in range(_LONG_PLAY):
            await player.press("tick")
        sizes.append(server.memory_info().rss)
    return [
        limit_result(f"p95 round trip of {_VISITORS} visitors, beside {sweeps} large sweeps", p95 * 1000, 100, "ms"),
        Result("Server memory for each of them, the sweeps' share included", f"{each_visitor:.1f} MB"),
        limit_result(
            f"Server growth over a second {_LONG_PLAY:,} frames of play", (sizes[1] - sizes[0]) / 1e6, 10, "MB"
        ),
    ]


def measure(_folder: Path) -> Iterator[Result]:
    with serving() as server:
        yield from asyncio.run(_lecture(server.port, psutil.Process(server.pid)))
