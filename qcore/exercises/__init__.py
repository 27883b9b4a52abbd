"""Exercises from any episodes: a sheet, a key, a checker that names slips, and marks for programs' logs."""

from qcore.exercises.exercise import Exercise, load_exercise, save_exercise
from qcore.exercises.expressible import can_express
from qcore.exercises.programs import check_log
from qcore.exercises.slips import Slip

__all__ = ["Exercise", "Slip", "can_express", "check_log", "load_exercise", "save_exercise"]
