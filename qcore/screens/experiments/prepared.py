"""Answers that were worked out when a static site was built. Only its copy of this package has any."""

import functools
import io
import pickle
from collections.abc import Hashable, Mapping
from pathlib import Path

from qcore.experiments.answer import Answer
from qcore.worlds import CATALOGUE, named_world
from qcore.worlds.world import World

PATH = "qcore/screens/experiments/answers.pickle"


class _Packer(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        """Keys are equal only if they hold the very same world, so a built-in one goes by its name."""
        if isinstance(value, World) and value.name in CATALOGUE and named_world(value.name) is value:
            return value.name
        return None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, name: str) -> World:
        return named_world(name)


def packed(answers: Mapping[Hashable, Answer]) -> bytes:
    buffer = io.BytesIO()
    _Packer(buffer).dump(answers)
    return buffer.getvalue()


def unpacked(data: bytes) -> dict[Hashable, Answer]:
    answers: dict[Hashable, Answer] = _Unpacker(io.BytesIO(data)).load()
    return answers


@functools.cache
def prepared_answers() -> dict[Hashable, Answer]:
    path = Path(__file__).with_name(Path(PATH).name)
    return unpacked(path.read_bytes()) if path.exists() else {}
