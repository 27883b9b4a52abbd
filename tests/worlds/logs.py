"""A log from its text."""

from dataclasses import replace

from qcore.worlds.formats.log_file import read_log
from qcore.worlds.world import WorldFile


def parse_log(text, name, world=None):
    file = WorldFile(name, text, is_log=True)
    return replace(read_log(file, world), file=None if world else file)
