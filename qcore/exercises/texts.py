"""An exercise as one mapping of texts, which is both a link's parameters and a TOML file."""

import json
import re
import tomllib
from collections.abc import Mapping
from numbers import Real
from pathlib import PurePath
from typing import Any

from qcore.errors import InputError, listed, quoted
from qcore.learning.parameters import TableOrName
from qcore.learning.settings import PARAMETERS
from qcore.text.numerals import exact
from qcore.text.sheet import join_cells
from qcore.worlds import action_list, named_world, source_of, world_from_file
from qcore.worlds.world import World, WorldFile

VERSION = "1"
OWN_KEYS = ("title", "question", "variant", "form", "world", "world_text", "columns", "actions", "episodes")
SETTING_KEYS = {each.key: each for each in PARAMETERS.values() if each.is_offered}
KEYS = (*OWN_KEYS, *SETTING_KEYS)
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{0,9}[1-9])?")


def checked_texts(given: Mapping[str, object]) -> dict[str, str]:
    """Without the version, and without what is empty."""
    texts = {}
    for name, value in given.items():
        key = name.lower().replace("-", "_").removesuffix("_")
        if key not in (*KEYS, "version"):
            raise InputError(f"An exercise has no {quoted(name)}. It has {listed(KEYS, len(KEYS))}.")
        if key in texts:
            raise InputError(f"The exercise has {key} twice. Keep one of the two.")
        texts[key] = _text(key, value)
    if (version := texts.pop("version", VERSION)) != VERSION:
        raise InputError(f"The exercise has version {quoted(version)}, and this Qstep reads {VERSION}. Update Qstep.")
    return {key: texts[key] for key in KEYS if texts.get(key, "").strip()}


def settings_in(texts: Mapping[str, str]) -> dict[str, Any]:
    """As the keywords of `Settings.for_world`."""
    return {each.name: each.parse(texts[key]) for key, each in SETTING_KEYS.items() if key in texts}


def log_under(texts: Mapping[str, str], name: str, rows: str) -> World:
    """Some rows, read with the exercise's world, columns and actions."""
    actions = action_list(texts.get("actions"))
    return world_from_file(WorldFile(name, rows, True, _world(texts), texts.get("columns"), actions))


def world_texts(world: World) -> dict[str, str]:
    """The keys that stand for a world."""
    source = source_of(world)
    if isinstance(source, WorldFile):
        return {"world": source.name, "world_text": source.text}
    return {"world": source or "", "world_text": ""}


def parse_toml(text: str) -> dict[str, str]:
    try:
        document = tomllib.loads(re.sub("\r\n?", "\n", text.removeprefix("\ufeff")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'This is not valid TOML: {error}. Put text in straight quotes, as in alpha = "1/n", '
            'and several lines between """ and """.'
        ) from None
    if "map" in document:
        raise InputError("This is a grid world, not an exercise: it has a map and no episodes.")
    return checked_texts(document)


def format_toml(texts: Mapping[str, str]) -> str:
    """The long texts come last."""
    lines = [f"version = {VERSION}"]
    for key, text in sorted(texts.items(), key=lambda item: "\n" in item[1]):
        if "\n" in text:
            inside = "\n".join(_quoted(line)[1:-1] for line in text.split("\n"))
            lines.append(f'\n{key} = """\n{inside}"""')
        elif text in ("true", "false") or (_PLAIN_NUMBER.fullmatch(text) and exact(float(text)) == text):
            lines.append(f"{key} = {text}")
        else:
            lines.append(f"{key} = {_quoted(text)}")
    return "\n".join(lines) + "\n"


def _world(texts: Mapping[str, str]) -> WorldFile | str | None:
    name = texts.get("world", "").strip()
    if "world_text" in texts:
        return WorldFile(name or "world.toml", texts["world_text"])
    if PurePath(name).suffix:
        raise InputError(f"An exercise opens no file. Put the text of {quoted(name)} in world_text.")
    if name:
        named_world(name)  # so that a wrong name is not laid at the episodes' door
    return name or None


def _quoted(text: str) -> str:
    """JSON's escapes are all TOML's too."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _text(key: str, value: object) -> str:
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    if isinstance(value, Real):
        return str(value) if isinstance(value, int) else exact(float(value))
    if isinstance(value, list | tuple) and key in ("actions", "columns", "weights"):
        parts = [_text(f"Each of the {key}", part) for part in value]
        return " ".join(parts) if key == "weights" else join_cells(parts).strip()
    if not isinstance(value, str):
        raise InputError(f"{key} must be a text or a number, not {quoted(value)}.")
    text = value.replace("\r\n", "\n")
    is_table = key in SETTING_KEYS and isinstance(SETTING_KEYS[key].kind, TableOrName)
    # A line break is what tells a table from a name, so a stray one must not count.
    return text.strip() if is_table and "\n" not in text.strip() else text
