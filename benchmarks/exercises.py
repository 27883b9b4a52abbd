"""How long marking takes: a typed answer, and a program's log of 100,000 rows."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Result, limit_result, seconds
from qcore import Run, linear
from qcore.exercises import Exercise, can_express, check_log
from qcore.worlds.transitions import ACTION, NEXT_STATE, REWARD, STATE, TERMINAL

ROWS = 100_000
EXAMPLE = Path(__file__).parent.parent / "examples" / "exercise.toml"


def program_log(path: Path, gamma: float, typo_at: int | None = None) -> Path:
    """What a student's Q-learning at α = 0.5 would write in the cliff."""
    run, q, lines = Run("cliff", strategy="random", seed=1).seek(ROWS), {}, ["state,action,next_state,reward,q"]
    world = run.world
    for block in run.rows():
        for row in block.tolist():
            state, action, landing = (int(row[column]) for column in (STATE, ACTION, NEXT_STATE))
            ahead = 0 if row[TERMINAL] else max(q.get((landing, each), 0) for each in range(4))
            q[state, action] = (q.get((state, action), 0) + row[REWARD] + gamma * ahead) / 2
            value = 7 if len(lines) == typo_at else q[state, action]
            names = f'"{world.states[state]}",{world.actions[state][action]},"{world.states[landing]}"'
            lines.append(f"{names},{row[REWARD]},{value:.4f}")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def measure(folder: Path) -> Iterator[Result]:
    answers = {
        "right": "0.167 0.075 0 0.093 -0.001",
        "one slip": "0.1 0 0 0.1 0",
        "no known slip": "0.4 0.3 0.2 0.1 0.5",
    }
    for name, text in answers.items():
        yield limit_result(
            f"Mark the CS444 weights: {name}", seconds(lambda text=text: linear.check_answer(text, 2)), 0.5, "s"
        )
    text = EXAMPLE.read_text(encoding="utf-8")
    yield limit_result("Draw variant 100", seconds(lambda: Exercise.from_toml(text).changed(variant=100), 1), 1, "s")
    can_express("corridor", "regions")  # SciPy loads once
    yield limit_result(
        "The policy question in Taxi", seconds(lambda: can_express("gym:Taxi-v4", "coordinates"), 1), 2, "s"
    )
    # A wrong log is followed twice at least: for the key, and for the slip.
    logs = {"right": (0.9, None, 3), "a wrong γ": (0.95, None, 6), "one typo half way": (0.9, ROWS // 2, 6)}
    for name, (gamma, typo_at, limit) in logs.items():
        path = program_log(folder / "log.csv", gamma, typo_at)
        duration = seconds(lambda path=path: check_log(path, "cliff", alpha=0.5, gamma=0.9), 1)
        yield limit_result(f"Mark a log of {ROWS:,} rows: {name}", duration, limit, "s")
