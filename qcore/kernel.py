"""The update rules, the exploration strategies and the one learning loop.

Every function here runs both in the interpreter, over memoryviews, and compiled by Numba, over
arrays, with bit-identical results. So they index but never slice or allocate. They all live in
this file because Numba's cache notices no edit elsewhere.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Library = Callable[[int, int], float]

MAX_FIRST, RANDOM, WEIGHTED, EPSILON_GREEDY = range(4)
Q_LEARNING, SARSA, EXPECTED_SARSA = range(3)

# Columns of a step's row. A script or a log has the first TRANSITION_COLUMNS of them.
STATE, ACTION, NEXT_STATE, REWARD, TERMINAL, TRUNCATED, EPOCH, TRANSITION_COLUMNS = range(8)
SLIPPED, OLD_Q, NEXT_VALUE, NEXT_ACTION, TARGET, ALPHA, NEW_Q, STEP_COLUMNS = range(7, 15)
# Places in Memory.counts and Memory.rewards.
STEPS, EPOCHS, TRUNCATED_EPOCHS, EPOCH_START, POSITION, PLANNED_ACTION = range(6)
START_VALUED_STEP, START_VALUED_EPOCH, CURVE_STRIDE, BEGUN, COUNTS = range(6, 11)
FINISHED_REWARD, EPOCH_REWARD = range(2)
# Columns of a running total, taken at the end of an epoch.
TOTAL_EPOCHS, TOTAL_STEPS, TOTAL_REWARD, TOTAL_TRUNCATED, START_VALUE, TOTAL_COLUMNS = range(6)
# What can be asked of a C library.
BEGIN_RUN, BEGIN_EPOCH, APPLY_ACTION, ASK_LANDING, ASK_ENDED = range(5)
# Each step owns three random numbers, so the step count is the generator's whole state.
ACTION_DRAW, OUTCOME_DRAW, START_DRAW, DRAWS_PER_STEP = range(4)

NO_ACTION = -1


class Table(NamedTuple):
    """A world's dynamics, padded. Row `state * width + action` lists one action's outcomes."""

    action_counts: Integers
    chances: Floats
    chance_totals: Floats
    next_states: Integers
    rewards: Floats
    terminals: Flags
    slips: Flags
    start_states: Integers
    start_chances: Floats  # one row
    start_total: float
    is_start: Flags
    script: Floats  # transitions to follow instead of sampling; usually empty


class Rules(NamedTuple):
    strategy: int
    method: int
    log_k: float
    epsilon: float
    gamma: float
    alpha: float  # 0 stands for 1 / (1 + visits)
    max_steps: int


class Memory(NamedTuple):
    """All that a learner carries from one step to the next."""

    q: Floats
    visits: Integers
    values: Floats  # max of each state's Q
    odds: Floats  # each action's probability, times its state's total
    odds_totals: Floats
    counts: Integers
    rewards: Floats
    recent: Floats  # ring of the latest steps; its length is a power of two
    curve: Floats  # totals after every CURVE_STRIDE-th epoch


class Stop(NamedTuple):
    """The loop ends as soon as one of these is reached."""

    steps: int
    epochs: int
    start_valued: bool


def _uint64(number: int) -> int:
    return number & 0xFFFFFFFFFFFFFFFF


def _mix(bits: int) -> int:
    """The output function of SplitMix64."""
    bits = _uint64((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9)
    bits = _uint64((bits ^ (bits >> 27)) * 0x94D049BB133111EB)
    return bits ^ (bits >> 31)


def stream_key(seed: int) -> int:
    return _mix(_uint64(seed))


def uniform(key: int, step: int, draw: int) -> float:
    """A number in [0, 1) that depends on its arguments alone."""
    position = _uint64(step * DRAWS_PER_STEP + draw + 1)
    return (_mix(_uint64(key + position * 0x9E3779B97F4A7C15)) >> 11) * 2.0**-53


def pick(odds: Floats, row: int, threshold: float) -> int:
    """The column whose share of the row's total holds the threshold. Counts, so as not to branch."""
    column = 0
    passed = 0.0
    for candidate in range(odds.shape[1] - 1):
        passed += odds[row, candidate]
        column += passed <= threshold
    return column


def is_moderate(log_k: float, value: float) -> bool:
    """Whether k^Q can be computed as it stands in a state of this value."""
    return log_k > 0 and abs(value * log_k) < 300


def weighted_odds(log_k: float, memory: Memory, state: int, count: int) -> None:
    """Equation 1, k^Q; divided by its largest term where it might otherwise overflow."""
    reference = 0.0 if is_moderate(log_k, memory.values[state]) else memory.values[state]
    if log_k < 0:
        for action in range(count):
            reference = min(reference, memory.q[state, action])
    for action in range(count):
        memory.odds[state, action] = math.exp((memory.q[state, action] - reference) * log_k)


def greedy_odds(epsilon: float, memory: Memory, state: int, count: int) -> None:
    """Share epsilon among all actions, and the rest among the best: the untried best, if any."""
    best = untried_best = 0
    for action in range(count):
        if memory.q[state, action] == memory.values[state]:
            best += 1
            untried_best += memory.visits[state, action] == 0
    share = (1 - epsilon) / (untried_best if untried_best else best)
    for action in range(count):
        eligible = untried_best == 0 or memory.visits[state, action] == 0
        chosen = eligible and memory.q[state, action] == memory.values[state]
        memory.odds[state, action] = epsilon / count + (share if chosen else 0.0)


def refresh(rules: Rules, memory: Memory, state: int, count: int, changed: int = NO_ACTION) -> None:
    """Derive a state's value and its action odds from its row of Q.

    Naming the only entry that has `changed` saves work, and gives the same bits.
    """
    earlier, best = memory.values[state], memory.q[state, 0]
    for action in range(1, count):
        best = max(best, memory.q[state, action])
    memory.values[state] = best
    if rules.strategy == WEIGHTED:
        if changed != NO_ACTION and is_moderate(rules.log_k, earlier) and is_moderate(rules.log_k, best):
            memory.odds[state, changed] = math.exp(memory.q[state, changed] * rules.log_k)
        else:
            weighted_odds(rules.log_k, memory, state, count)
    elif rules.strategy == RANDOM:
        for action in range(count):
            memory.odds[state, action] = 1.0
    else:
        greedy_odds(rules.epsilon, memory, state, count)
    total = 0.0
    for action in range(count):
        total += memory.odds[state, action]
    memory.odds_totals[state] = total


def choose(memory: Memory, state: int, key: int, step: int) -> int:
    return pick(memory.odds, state, uniform(key, step, ACTION_DRAW) * memory.odds_totals[state])


def expected_value(memory: Memory, state: int, count: int) -> float:
    total = 0.0
    for action in range(count):
        total += memory.odds[state, action] * memory.q[state, action]
    return total / float(memory.odds_totals[state])


def td_target(reward: float, gamma: float, next_value: float, terminal: bool) -> float:
    return reward if terminal else reward + gamma * next_value


def learning_rate(constant: float, visits: int) -> float:
    """Equation 4, unless a constant is given. `visits` includes the current one."""
    return constant if constant > 0 else 1 / (1 + visits)


def blend(old: float, target: float, alpha: float) -> float:
    """Equation 3. With alpha = 1 it is equation 2."""
    return (1 - alpha) * old + alpha * target


def start_state(table: Table, key: int, step: int, library: Library | None) -> int:
    if library is not None:
        return int(library(BEGIN_EPOCH, 0))
    if step < len(table.script):
        return int(table.script[step, STATE])
    threshold = uniform(key, step, START_DRAW) * table.start_total
    return int(table.start_states[pick(table.start_chances, 0, threshold)])


def move(
    table: Table, row: int, action: int, key: int, step: int, library: Library | None
) -> tuple[int, float, bool, bool]:
    """The world's answer to an action: next state, reward, whether terminal, whether a slip."""
    if library is not None:
        reward = library(APPLY_ACTION, action)
        return int(library(ASK_LANDING, 0)), reward, library(ASK_ENDED, 0) > 0, False
    if step < len(table.script):
        script = table.script
        return int(script[step, NEXT_STATE]), script[step, REWARD], script[step, TERMINAL] > 0, False
    outcome = 0
    if table.chances.shape[1] > 1:
        outcome = pick(table.chances, row, uniform(key, step, OUTCOME_DRAW) * table.chance_totals[row])
    return (
        table.next_states[row, outcome],
        table.rewards[row, outcome],
        table.terminals[row, outcome],
        table.slips[row, outcome],
    )


def write_totals(table: Table, memory: Memory, totals: Floats, row: int) -> None:
    start_value = 0.0
    for index in range(len(table.start_states)):
        start_value += table.start_chances[0, index] * memory.values[table.start_states[index]]
    totals[row, TOTAL_EPOCHS] = memory.counts[EPOCHS]
    totals[row, TOTAL_STEPS] = memory.counts[EPOCH_START]
    totals[row, TOTAL_REWARD] = memory.rewards[FINISHED_REWARD]
    totals[row, TOTAL_TRUNCATED] = memory.counts[TRUNCATED_EPOCHS]
    totals[row, START_VALUE] = start_value / table.start_total


def finish_epoch(table: Table, memory: Memory, truncated: bool) -> None:
    counts, curve = memory.counts, memory.curve
    counts[EPOCHS] += 1
    counts[TRUNCATED_EPOCHS] += truncated
    counts[EPOCH_START] = counts[STEPS]
    counts[PLANNED_ACTION] = NO_ACTION
    memory.rewards[FINISHED_REWARD] += memory.rewards[EPOCH_REWARD]
    memory.rewards[EPOCH_REWARD] = 0.0
    if len(curve) > 0 and counts[EPOCHS] & (counts[CURVE_STRIDE] - 1) == 0:
        if counts[EPOCHS] > len(curve) * counts[CURVE_STRIDE]:
            # Full: keep every second row, so that memory stays flat however long the run.
            for row in range(len(curve) // 2):
                for column in range(TOTAL_COLUMNS):
                    curve[row, column] = curve[2 * row + 1, column]
            counts[CURVE_STRIDE] *= 2
        else:
            write_totals(table, memory, curve, counts[EPOCHS] // counts[CURVE_STRIDE] - 1)


def begin(table: Table, rules: Rules, memory: Memory, seed: int, library: Library | None) -> None:
    """Forget everything and stand at the start."""
    for state in range(len(memory.q)):
        for action in range(table.action_counts[state]):
            memory.q[state, action] = 0.0
            memory.visits[state, action] = 0
        if table.action_counts[state] > 0:
            refresh(rules, memory, state, table.action_counts[state], NO_ACTION)
    for place in range(COUNTS):
        memory.counts[place] = 0
    memory.rewards[FINISHED_REWARD] = memory.rewards[EPOCH_REWARD] = 0.0
    memory.counts[CURVE_STRIDE] = memory.counts[BEGUN] = 1
    memory.counts[PLANNED_ACTION] = NO_ACTION
    if library is not None:
        library(BEGIN_RUN, seed)
    memory.counts[POSITION] = start_state(table, stream_key(seed), 0, library)


def learn(table: Table, rules: Rules, memory: Memory, seed: int, stop: Stop, library: Library | None) -> None:
    """Act, observe and update until `stop`. A step in the app is this loop with a budget of one."""
    q, counts, recent = memory.q, memory.counts, memory.recent
    key = stream_key(seed)
    if not counts[BEGUN]:
        begin(table, rules, memory, seed, library)
    step, state = counts[STEPS], counts[POSITION]
    while step < stop.steps and counts[EPOCHS] < stop.epochs:
        if stop.start_valued and counts[START_VALUED_STEP] > 0:
            break
        scripted = step < len(table.script)
        action = int(table.script[step, ACTION]) if scripted else counts[PLANNED_ACTION]
        if action == NO_ACTION:
            action = choose(memory, state, key, step)
        next_state, reward, terminal, slipped = move(table, state * q.shape[1] + action, action, key, step, library)
        if scripted:
            truncated = table.script[step, TRUNCATED] > 0
        else:
            truncated = not terminal and step + 1 - counts[EPOCH_START] >= rules.max_steps

        next_action = NO_ACTION
        if terminal or table.action_counts[next_state] == 0:
            next_value = 0.0
        elif rules.method == Q_LEARNING:
            next_value = memory.values[next_state]
        elif rules.method == SARSA:
            next_action = choose(memory, next_state, key, step + 1)
            next_value = q[next_state, next_action]
        else:
            next_value = expected_value(memory, next_state, table.action_counts[next_state])

        visits = memory.visits[state, action] + 1
        old = q[state, action]
        target = td_target(reward, rules.gamma, next_value, terminal)
        alpha = learning_rate(rules.alpha, visits)
        new = blend(old, target, alpha)
        q[state, action] = new
        memory.visits[state, action] = visits
        if new != old or visits == 1:
            refresh(rules, memory, state, table.action_counts[state], action)
            if counts[START_VALUED_STEP] == 0 and new != 0 and table.is_start[state]:
                counts[START_VALUED_STEP] = step + 1
                counts[START_VALUED_EPOCH] = counts[EPOCHS] + 1

        if len(recent) > 0:
            row = step & (len(recent) - 1)
            recent[row, STATE] = state
            recent[row, ACTION] = action
            recent[row, NEXT_STATE] = next_state
            recent[row, REWARD] = reward
            recent[row, TERMINAL] = terminal
            recent[row, TRUNCATED] = truncated
            recent[row, EPOCH] = counts[EPOCHS] + 1
            recent[row, SLIPPED] = slipped
            recent[row, OLD_Q] = old
            recent[row, NEXT_VALUE] = next_value
            recent[row, NEXT_ACTION] = next_action
            recent[row, TARGET] = target
            recent[row, ALPHA] = alpha
            recent[row, NEW_Q] = new

        step += 1
        state = next_state
        counts[STEPS] = step
        counts[PLANNED_ACTION] = next_action
        memory.rewards[EPOCH_REWARD] += reward
        if terminal or truncated:
            finish_epoch(table, memory, truncated)
            state = start_state(table, key, step, library)
    counts[POSITION] = state


class Harvest(NamedTuple):
    """What `learn_many` collects. Row `run * len(marks) + mark` is one run after that many epochs."""

    seeds: Integers
    marks: Integers
    totals: Floats
    q: Floats  # [row, state, action], or no rows if not wanted
    nonzero: Integers
    tried: Integers
    start_valued_epochs: Integers  # one for each run
    next_row: Integers  # a single number: where to resume


def learn_many(
    table: Table, rules: Rules, memory: Memory, harvest: Harvest, budget: int, library: Library | None
) -> None:
    """Run one seed after another, and pause after `budget` steps so that the caller can cancel."""
    counts = memory.counts
    while harvest.next_row[0] < len(harvest.totals):
        row = harvest.next_row[0]
        run, mark = divmod(row, len(harvest.marks))
        if mark == 0 and counts[EPOCHS] >= harvest.marks[0]:
            counts[STEPS] = counts[BEGUN] = 0
        before = counts[STEPS]
        stop = Stop(before + budget, harvest.marks[mark], False)
        learn(table, rules, memory, harvest.seeds[run], stop, library)
        budget -= counts[STEPS] - before
        if counts[EPOCHS] < harvest.marks[mark]:
            return
        write_totals(table, memory, harvest.totals, row)
        harvest.start_valued_epochs[run] = counts[START_VALUED_EPOCH]
        for state in range(len(memory.q)):
            for action in range(table.action_counts[state]):
                harvest.nonzero[row] += memory.q[state, action] != 0
                harvest.tried[row] += memory.visits[state, action] > 0
                if len(harvest.q) > 0:
                    harvest.q[row, state, action] = memory.q[state, action]
        harvest.next_row[0] += 1


def compile_loops() -> tuple[Callable[..., None], Callable[..., None]]:
    """`learn` and `learn_many` as machine code. Call it once; Numba is imported only here."""
    import numba
    from numba.extending import overload, register_jitable

    # Nothing allocates, so reference counting can go; it would cost more than the learning.
    options: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
    overload(_uint64, jit_options=options)(lambda number: lambda number: np.uint64(number))
    for helper in (
        _mix,
        stream_key,
        uniform,
        pick,
        is_moderate,
        weighted_odds,
        greedy_odds,
        refresh,
        choose,
        expected_value,
        td_target,
        learning_rate,
        blend,
        start_state,
        move,
        write_totals,
        finish_epoch,
        begin,
    ):
        register_jitable(forceinline=True, **options)(helper)
    register_jitable(**options)(learn)
    compiler = numba.njit(cache=True, nogil=True, **options)
    return compiler(learn), compiler(learn_many)
