"""Every preset experiment, by the name that the command and links use."""

from qcore.experiments.homework import QUESTIONS
from qcore.experiments.textbook import TEXTBOOK

GROUPS = {"homework": QUESTIONS, "textbook": TEXTBOOK}
EXPERIMENTS = QUESTIONS | TEXTBOOK
