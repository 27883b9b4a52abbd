"""A tabular learner as a student would write it, with a switch for each slip. It shares no code with qcore."""

import random
from collections import Counter, defaultdict

ACTIONS = {"a": "xyz", "b": "xy", "c": "xyz", "d": "x"}


def episodes(seed, count=4):
    """Rows of state, action, next state, reward and end. d is left by its one action, which ends the episode."""
    draw, rows = random.Random(seed), []
    for _ in range(count):
        state = draw.choice("ab")
        for step in range(8):
            landing = "d" if step == 7 else draw.choice("abcabcd")
            rows.append((state, draw.choice(ACTIONS[state]), landing, draw.choice([-3, -2, -1, 4]), False))
            state = landing
            if state == "d":
                break
        rows.append(("d", "x", "d", -5, True))
    return rows


def log_text(rows, values=None):
    lines = ["state,action,next_state,reward,terminal" + (",q" if values else "")]
    for number, row in enumerate(rows):
        lines.append(",".join(map(str, row)) + (f",{values[number]}" if values else ""))
    return "\n".join(lines) + "\n"


def learn(rows, slips=(), alpha=0.3, gamma=0.9, first=0.0, sarsa=False):
    """The last table, and the value after each row."""
    first = 0.0 if "FIRST_VALUES_IGNORED" in slips else first
    gamma = 1 if "NO_DISCOUNT" in slips else 0 if "NO_LOOK_AHEAD" in slips else gamma
    actions = {state: {row[1] for row in rows if row[0] == state} for state in {row[0] for row in rows}}
    q, visits, values, stale = defaultdict(lambda: first), Counter(), [], {}
    for number, (state, action, landing, reward, ends) in enumerate(rows):
        following = rows[(number + 1) % len(rows)]
        if number == 0 or rows[number - 1][4]:
            if "WEIGHTS_RESET" in slips:
                q.clear()
            stale = q.copy()
        seen = stale if "STALE_VALUES" in slips else q
        next_action = action if ends else following[1]
        if ends and "INTO_NEXT_EPISODE" in slips:
            landing, next_action = following[:2]
        if "OWN_STATE" in slips:
            landing, next_action = state, action
        options = "xyz" if "ILLEGAL_ACTIONS" in slips else actions[landing]
        if "TRIED_ONLY" in slips:
            options = [each for each in options if visits[landing, each]] or options
        if "NEXT_ACTION" in slips or (sarsa and "MAX_FOR_NEXT_ACTION" not in slips):
            options = [next_action]
        ahead = max(seen[landing, each] for each in options)
        if ends and not {"PAST_THE_EXIT", "INTO_NEXT_EPISODE"} & set(slips):
            ahead = 0
        target = (gamma if "DISCOUNTED_REWARD" in slips else 1) * reward + gamma * ahead
        visits[state, action] += 1
        rates = {
            "NO_ALPHA": 1,
            "SWAPPED_ALPHA": 1 - alpha,
            "FIRST_ALPHA_ONE": 1 / visits[state, action],
            "FIRST_ALPHA_HALF": 1 / (1 + visits[state, action]),
        }
        rate = next((rates[slip] for slip in slips if slip in rates), alpha)
        old = q[state, action]
        q[state, action] = old + rate * (target if "OLD_NOT_SUBTRACTED" in slips else target - old)
        values.append(old if "LOGGED_BEFORE" in slips else q[state, action])
    return {entry: q[entry] for entry in visits}, values


SLIPS = [
    "PAST_THE_EXIT",
    "INTO_NEXT_EPISODE",
    "WEIGHTS_RESET",
    "NO_DISCOUNT",
    "NO_LOOK_AHEAD",
    "NEXT_ACTION",
    "NO_ALPHA",
    "SWAPPED_ALPHA",
    "FIRST_ALPHA_ONE",
    "FIRST_ALPHA_HALF",
    "FIRST_VALUES_IGNORED",
    "OLD_NOT_SUBTRACTED",
    "DISCOUNTED_REWARD",
    "OWN_STATE",
    "TRIED_ONLY",
    "ILLEGAL_ACTIONS",
    "STALE_VALUES",
]
