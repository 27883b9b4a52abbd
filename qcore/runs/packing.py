"""Named texts as the query of a link.

A long text is compressed. One that is too long even then stays on the server, and the link holds a label
that only its content reveals. The browser keeps a copy too, and hands it back after a restart.
"""

import base64
import functools
import hashlib
import re
import threading
import zlib
from collections import OrderedDict
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from qcore import limits
from qcore.errors import InputError

_PACKED, _STORED = "~z", "~h"
_LABEL = re.compile(_STORED + "[0-9a-f]{32}")
_PLAIN_LENGTH, _PACKED_LENGTH = 150, 6000
_STORE_BYTES, _STORE_ITEMS = 100_000_000, 1000
_UNPACKED_BYTES = 4 * limits.UPLOAD_MEGABYTES * 2**20

_store: OrderedDict[str, bytes] = OrderedDict()
_store_lock = threading.Lock()


def to_query(parameters: Mapping[str, str]) -> str:
    return urlencode({name: _pack(text) for name, text in parameters.items()}, safe=":,")


def from_query(query: str) -> dict[str, str]:
    return {name: unpack(name, text) for name, text in parse_qsl(query, keep_blank_values=True)}


def unpack(name: str, text: str) -> str:
    """Undo what `to_query` did to one long value."""
    if not text.startswith((_PACKED, _STORED)):
        return text
    data = stored(text)
    if text.startswith(_STORED) and data is None:
        raise InputError(
            f"Its {name} was too long to fit in a link, and neither this server nor this browser holds it. "
            "Open a saved run instead."
        )
    try:
        unpacker = zlib.decompressobj()
        unpacked = unpacker.decompress(data or base64.urlsafe_b64decode(text[2:] + "=="), _UNPACKED_BYTES)
        if unpacker.eof:
            return unpacked.decode()
    except ValueError, zlib.error:
        pass
    raise InputError(f"Its {name} is damaged. Was the link cut short?")


def labels_in(text: str) -> set[str]:
    """The labels of the stored values that a query, or a text with queries in it, relies on."""
    return set(_LABEL.findall(text))


def stored(label: str) -> bytes | None:
    return _store.get(label)


def store(data: bytes) -> str:
    """Hold a compressed value. Its label comes from its content, so nobody can replace another's."""
    _hold(label := _label_of(data), data)
    return label


def store_text(text: str) -> str:
    """A label that `unpack` takes, however short the text is."""
    return store(zlib.compress(text.encode()))


def _pack(text: str) -> str:
    if len(text) <= _PLAIN_LENGTH and not text.startswith("~"):
        return text
    in_link, data = _compress(text)
    if in_link.startswith(_STORED):
        _hold(in_link, data)
    return in_link


@functools.lru_cache(maxsize=256)
def _compress(text: str) -> tuple[str, bytes]:
    """What stands in the link, and the compressed text."""
    data = zlib.compress(text.encode())
    if len(data) * 4 / 3 > _PACKED_LENGTH:
        return _label_of(data), data
    return _PACKED + base64.urlsafe_b64encode(data).decode().rstrip("="), data


def _label_of(data: bytes) -> str:
    return _STORED + hashlib.sha256(data).hexdigest()[:32]


def _hold(label: str, data: bytes) -> None:
    with _store_lock:
        _store[label] = data
        _store.move_to_end(label)
        while sum(map(len, _store.values())) > _STORE_BYTES or len(_store) > _STORE_ITEMS:
            _store.popitem(last=False)
