"""A run, and any other named text, as the query of a link."""

import base64
import functools
import hashlib
import json
import threading
import zlib
from collections import OrderedDict
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.numerals import exact, parse_number, parse_whole
from qcore.run import Run
from qcore.saved import WorldOpener, format_forced, open_world, parse_json, restore, world_source
from qcore.settings import Settings
from qcore.worlds import named_world
from qcore.worlds.world import World

RUN_KEYS = ("world", "file", *Settings.__dataclass_fields__, "forced", "step", "furthest")
FIRST_WORLD = "starter"

_IMPLIES = (("epsilon", "strategy"), ("deterministic", "p"), ("p", "deterministic"))
_PACKED, _SHELVED = "~z", "~h"
_PLAIN_LENGTH, _PACKED_LENGTH = 150, 6000
_SHELF_BYTES, _SHELF_ITEMS = 100_000_000, 1000
_UNPACKED_BYTES = 4 * limits.UPLOAD_MEGABYTES * 2**20

# What is too long for a link stays on the server, under a name that only its content reveals.
_shelf: OrderedDict[str, bytes] = OrderedDict()
_shelf_lock = threading.Lock()


def to_query(run: Run, others: Mapping[str, str], open_named: WorldOpener = named_world) -> str:
    name, world = run.world.derived("link", lambda: _world_part(run.world, open_named))
    parts = {name: world} | {name: _remembered_pack(text) for name, text in (_run_parts(run) | dict(others)).items()}
    for label, data in parts.values():
        if label.startswith(_SHELVED):
            _shelve(label, data)
    return urlencode({name: label for name, (label, _) in parts.items()}, safe=":,")


def run_from_parameters(parameters: Mapping[str, str], open_named: WorldOpener = named_world) -> Run:
    source = parse_json(parameters["file"]) if "file" in parameters else parameters.get("world", FIRST_WORLD)
    world = open_world(source, open_named)
    given = {name: _setting(name, text) for name, text in parameters.items() if name in Settings.__dataclass_fields__}
    run = Run(world, Settings.for_world(world, **given))
    step = parse_whole(parameters.get("step", "0"), "step")
    furthest = parse_whole(parameters.get("furthest", str(step)), "furthest")
    restore(run, parameters.get("forced", ""), step, max(step, furthest), limits.APP_STEPS)
    return run


def unpack(name: str, text: str) -> str:
    """Undo what `to_query` did to one long value."""
    if not text.startswith((_PACKED, _SHELVED)):
        return text
    if text.startswith(_SHELVED) and text not in _shelf:
        raise InputError(
            f"Its {name} was too long to fit in a link, and this server no longer holds it. Open a saved run instead."
        )
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(_shelf.get(text) or base64.urlsafe_b64decode(text[2:] + "=="), _UNPACKED_BYTES)
        if unpacker.eof:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    raise InputError(f"Its {name} is damaged. Was the link cut short?")


def _run_parts(run: Run) -> dict[str, str]:
    """The seed, the step, and the settings that differ from the defaults."""
    parameters = {}
    settings, usual = vars(run.settings), vars(Settings.for_world(run.world, seed=0))
    names = {"seed"} | {name for name in settings if settings[name] != usual[name]}
    # Some settings change the default of another, which must then be spelt out.
    names |= {other for name, other in _IMPLIES if name in names}
    for name, value in settings.items():
        if name in names:
            parameters[name] = exact(value) if isinstance(value, float) else str(value).lower()
    extras = {
        "forced": format_forced(run.forced),
        "step": run.steps,
        "furthest": run.furthest if run.furthest > run.steps else 0,
    }
    return parameters | {name: str(value) for name, value in extras.items() if value}


def _pack(text: str) -> tuple[str, bytes]:
    """What stands in the link, and the data that must be shelved if that is only a name for it."""
    if len(text) <= _PLAIN_LENGTH and not text.startswith("~"):
        return text, b""
    data = zlib.compress(text.encode())
    if len(data) * 4 / 3 > _PACKED_LENGTH:
        return _SHELVED + hashlib.sha256(data).hexdigest()[:32], data
    return _PACKED + base64.urlsafe_b64encode(data).decode().rstrip("="), b""


_remembered_pack = functools.lru_cache(maxsize=256)(_pack)


def _shelve(label: str, data: bytes) -> None:
    with _shelf_lock:
        _shelf[label] = data
        _shelf.move_to_end(label)
        while sum(map(len, _shelf.values())) > _SHELF_BYTES or len(_shelf) > _SHELF_ITEMS:
            _shelf.popitem(last=False)


def _world_part(world: World, open_named: WorldOpener) -> tuple[str, tuple[str, bytes]]:
    with suppress(InputError):
        if open_named(world.name) is world:
            return "world", _pack(world.name)
    source = world_source(world)
    return ("world", _pack(source)) if isinstance(source, str) else ("file", _pack(json.dumps(source)))


def _setting(name: str, text: str) -> object:
    if name in ("strategy", "method"):
        return text.lower()
    if name == "deterministic":
        if text.lower() not in ("true", "false"):
            raise InputError(f"deterministic must be true or false, not {quoted(text)}.")
        return text.lower() == "true"
    return parse_whole(text, name) if name in ("seed", "max_steps") else parse_number(text, name)
