"""A compiled C library with the homework's interface, as a world.

A library keeps globals, and may crash or hang. So the whole job runs in a process of its own,
which calls the library directly, while this process watches. library_shim.c is the other half.
"""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from qcore import limits
from qcore.errors import InputError
from qcore.worlds.build import make_world
from qcore.worlds.library_calls import APPLY_ACTION, ASK_ENDED, ASK_LANDING, BEGIN_EPOCH, BEGIN_RUN, Library
from qcore.worlds.world import Outcome, World

HANG_SECONDS = 5.0
# The numbers and orders below are those of the enums and the struct in library_shim.c.
_ASK_STATES, _ASK_ACTIONS = 5, 6
_CALLS, _INSIDE, _FAULT, _VALUE, _STATE, _ACTION = range(6)
_LOADING = 1
_PLACES = (
    "",
    "while loading",
    "in InitializeWorld",
    "in GetCurrentState",
    "in ApplyAction",
    "in GetNumActionsOfState",
    "in Reset",
)
_FAULTS = (
    "",
    "GetCurrentState returned {value:g}, which is not from 0 to MAX_STATES - 1",
    "ApplyAction({action:g}) in state {state:g} returned {value:g}, which is not a usable reward",
    "ApplyAction({action:g}) in state {state:g} returned INVALID_REWARD for an action that the state has",
    "GetNumActionsOfState returned {value:g}, which is above MAX_ACTIONS",
    "state {value:g} has no actions, yet Reset() refuses there",
    "an epoch began in state {value:g}, not in INITIAL_STATE",
    "Reset() succeeded in the initial state; it must succeed in absorbing states only",
)
# The header may define bool itself, expect it to be there, or belong to a C++ library.
_DIALECTS = (("cc",), ("cc", "-include", "stdbool.h"), ("c++", "-x", "c++"))


def header_of(source: str, header: str | None) -> Path:
    return Path(header) if header else Path(source).with_name("world.h")


def supervised[Result](source: str, header: str | None, job: Callable[[World], Result]) -> Result:
    """Call `job` with the library's world, in a child process, and return what it returns."""
    path, header_path = Path(source), header_of(source, header)
    if "fork" not in multiprocessing.get_all_start_methods():
        raise InputError(f"{source}: a C library needs Linux or macOS. On Windows, run qlearn under WSL.")
    if not path.is_file():
        raise InputError(f"{source}: No such file.")
    if not header_path.is_file():
        raise InputError(f"{header_path}: No such file. Name the library's header with --header.")
    context = multiprocessing.get_context("fork")
    watch = context.RawArray("d", 6)
    (answers, answer), (chatter, printed) = context.Pipe(duplex=False), os.pipe()
    sys.stdout.flush()
    with tempfile.TemporaryDirectory() as folder:
        arguments = (path.resolve(), header_path.resolve(), Path(folder), watch, job, answer, printed)
        child = context.Process(target=_work, args=arguments, daemon=True)
        child.start()
        answer.close()
        os.close(printed)
        try:
            result = _watch(child, watch, answers, chatter, source)
        finally:
            child.kill()
            child.join()
            os.close(chatter)
    if isinstance(result, BaseException):
        raise result
    return result  # type: ignore[no-any-return]


def surveyed(world: World) -> World:
    """The table of a library's usual moves, from trying every action of every reachable state."""
    assert world.library is not None
    ask = world.library(True, 0.0)
    ask(BEGIN_RUN, 0)
    start = int(ask(BEGIN_EPOCH, 0))
    routes: dict[int, list[int]] = {start: []}
    found: dict[int, list[Outcome]] = {}
    queue = [start]
    for state in queue:
        for action in range(len(world.actions[state])):
            here = ask(BEGIN_EPOCH, 0)
            for earlier in routes[state]:
                ask(APPLY_ACTION, earlier)
                here = ask(ASK_LANDING, 0)
            if here != state:
                raise InputError(f"{world.name}: under WM_DET, the same actions led to different states.")
            reward = ask(APPLY_ACTION, action)
            landing, ended = int(ask(ASK_LANDING, 0)), ask(ASK_ENDED, 0) > 0
            found.setdefault(state, []).append(Outcome(landing, reward, ended))
            if landing not in routes:
                routes[landing] = [*routes[state], action]
                if not ended:
                    queue.append(landing)
    numbers = {state: number for number, state in enumerate(sorted(routes))}
    dynamics = {
        str(state): {str(a): [o._replace(next_state=numbers[o.next_state])] for a, o in enumerate(found.get(state, []))}
        for state in numbers
    }
    return make_world(world.name, dynamics, [(numbers[start], 1.0)])


def _work(
    path: Path, header: Path, folder: Path, watch: Any, job: Callable[[World], object], answer: Connection, printed: int
) -> None:
    # Whatever the library prints must not mix with the results.
    sys.stdout, sys.stderr = (os.fdopen(os.dup(stream), "w", 1, encoding="utf-8") for stream in (1, 2))
    os.dup2(printed, 1)
    os.dup2(printed, 2)
    try:
        result = job(_load(path, header, folder, watch))
        sys.stdout.flush()
    except BaseException as error:
        result = error
    sys.stderr.flush()
    answer.send(result)


def _load(path: Path, header: Path, folder: Path, watch: Any) -> World:
    watch[_INSIDE] = _LOADING
    try:
        ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)
    except OSError as error:
        raise InputError(f"Cannot load {error}.") from None
    watch[_INSIDE] = 0
    shim = _shim(header, folder)
    shim.qstep_configure.argtypes = (ctypes.c_void_p, ctypes.c_int, ctypes.c_double)
    ask = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_int64)(("qstep_ask", shim))

    def configured(deterministic: bool, p: float) -> Library:
        shim.qstep_configure(watch, not deterministic, p)
        return ask

    configured(True, 0.0)(BEGIN_RUN, 0)
    limits.at_most(size := int(ask(_ASK_STATES, 0)), limits.STATES, "states (MAX_STATES)")
    counts = [int(ask(_ASK_ACTIONS, state)) for state in range(size)]
    limits.at_most(max(counts), limits.ACTIONS, "actions in one state")
    states = tuple(map(str, range(size)))
    actions = tuple(tuple(map(str, range(count))) for count in counts)
    starts = ((int(ask(BEGIN_EPOCH, 0)), 1.0),)
    return World(path.name, states, actions, ((),) * size, starts, library=configured)


def _shim(header: Path, folder: Path) -> ctypes.CDLL:
    """If no dialect works, the complaint is that of the one which came closest."""
    source = Path(__file__).with_name("library_shim.c")
    complaints: list[tuple[int, int, str]] = []  # how far from working, a tie-break, and the text
    for number, dialect in enumerate(_DIALECTS):
        built = folder / f"shim{number}.so"
        command = [*dialect, "-O2", "-shared", "-fPIC", "-Werror=implicit-function-declaration"]
        if sys.platform == "darwin":
            command += ["-undefined", "dynamic_lookup"]
        command += [f"-DQSTEP_MAGNITUDE={limits.MAGNITUDE}", "-include", str(header), str(source), "-o", str(built)]
        try:
            compiled = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if compiled.returncode == 0:
                return ctypes.CDLL(str(built))
            errors = [line.partition("error: ")[2] for line in compiled.stderr.splitlines() if "error: " in line]
            complaints.append(
                (1, len(errors), f"{header.name} does not give the homework's interface: {errors[:1] and errors[0]}")
            )
        except FileNotFoundError:
            complaints.append((2, 0, f"Reading {header.name} needs a C compiler, and there is no {dialect[0]} command"))
        except OSError as error:
            complaints.append(
                (0, number, f"The library lacks a function of {header.name}: {str(error).partition(': ')[2]}")
            )
    raise InputError(min(complaints)[2] + ".")


def _watch(child: BaseProcess, watch: Any, answers: Connection, chatter: int, name: str) -> Any:
    """The child's answer; or an error once it has died, or one call has lasted too long."""
    calls, since, tail = -1.0, time.monotonic(), b""
    while True:
        ready = wait([answers, chatter], timeout=0.1)
        if chatter in ready:
            tail = (tail + os.read(chatter, 65536))[-300:]
        if answers in ready:
            try:
                return answers.recv()
            except EOFError:
                child.join()
                raise InputError(f"{name}: {_cause_of_death(child.exitcode or 0, watch, tail)}") from None
        if not watch[_INSIDE] or watch[_CALLS] != calls:
            calls, since = watch[_CALLS], time.monotonic()
        elif time.monotonic() - since > HANG_SECONDS:
            raise InputError(f"{name}: the library hung {_place(watch)}: no answer in {HANG_SECONDS:g} seconds.")


def _cause_of_death(code: int, watch: Any, tail: bytes) -> str:
    if watch[_FAULT]:
        return _FAULTS[int(watch[_FAULT])].format(value=watch[_VALUE], state=watch[_STATE], action=watch[_ACTION]) + "."
    how = f"crashed ({signal.strsignal(-code)})" if code < 0 else f"ended the program (exit status {code})"
    lines = tail.decode(errors="replace").strip().splitlines()
    last_words = f" It last printed: {lines[-1]!r}" if lines else ""
    return f"the library {how} {_place(watch)}.{last_words}"


def _place(watch: Any) -> str:
    place = _PLACES[int(watch[_INSIDE])] or "between calls"
    return f"{place}({watch[_ACTION]:g}), in state {watch[_STATE]:g}" if place.endswith("Action") else place
