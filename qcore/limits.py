"""Sizes past which input is refused. docs/limits.md states them for users."""

from qcore.errors import InputError

STATES = 10_000
LOG_STATES = 200_000  # a log has no table of outcomes to hold
ACTIONS = 100
TABLE_CELLS = 4_000_000  # states x actions x outcomes, as padded
NAME_LENGTH = 100
LINE_LENGTH = 200_000
MAGNITUDE = 1e12  # of a reward or a weight, so that sums stay finite
SEED = 2**63 - 1
EPOCHS = 1_000_000_000
MAX_STEPS = 1_000_000_000

FILE_MEGABYTES = 200
WORKBOOK_MEGABYTES = 50  # unpacked
WORKBOOK_CELLS = 2_000_000
UPLOAD_MEGABYTES = 10  # keep equal to server.maxUploadSize in .streamlit/config.toml

APP_STEPS = 50_000_000
FORCED_ACTIONS = 10_000
CHANGES = 200

SWEEP_SETTINGS = 1_000
SWEEP_RESULTS = 2_000_000
APP_SWEEP_SETTINGS = 24
APP_SWEEP_SEEDS = 2_000
APP_SWEEP_STEPS = 2_000_000_000

CORRIDOR_CELLS = 100
FEATURES = 200
TRIAL_ACTIONS = 5_000  # over all scripted trials
TRAINING_STEPS = 500_000


def at_most(count: float, limit: float, what: str) -> None:
    if count > limit:
        raise InputError(f"Too many {what}: {count:,.0f}. The limit is {limit:,.0f}.")
