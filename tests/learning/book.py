"""Sutton and Barto's pseudocode, written apart from qcore, over lists of (s, a, r, s′, terminal) with dictionaries."""

import math
from collections import defaultdict


def table(actions, first=0.0):
    return {state: dict.fromkeys(names, first) for state, names in actions.items()}


def episodes(steps):
    found = [[]]
    for step in steps:
        found[-1].append(step)
        if step[4]:
            found.append([])
    return found[:-1]


def td_zero(steps, v, alpha, gamma):
    for s, _, r, after, terminal in steps:
        v[s] += alpha * (r + (0 if terminal else gamma * v[after]) - v[s])
    return v


def q_learning(steps, q, alpha, gamma):
    for s, a, r, after, terminal in steps:
        q[s][a] += alpha * (r + (0 if terminal else gamma * max(q[after].values())) - q[s][a])
    return q


def monte_carlo(steps, key, gamma, every_visit):
    returns = defaultdict(list)
    for episode in episodes(steps):
        g = 0
        for t in reversed(range(len(episode))):
            g = gamma * g + episode[t][2]
            if every_visit or key(episode[t]) not in map(key, episode[:t]):
                returns[key(episode[t])].append(g)
    return {entry: sum(gs) / len(gs) for entry, gs in returns.items()}


def n_step(steps, key, n, alpha, gamma):
    values = defaultdict(float)
    for episode in episodes(steps):
        end = len(episode)
        for tau in range(end):
            g = sum(gamma ** (i - tau) * episode[i][2] for i in range(tau, min(tau + n, end)))
            if tau + n < end:
                g += gamma**n * values[key(episode[tau + n])]
            values[key(episode[tau])] += alpha * (g - values[key(episode[tau])])
    return values


def traces(steps, key, lambda_, replacing, alpha, gamma, actions=None):
    """With `actions`, Watkins's."""
    values = defaultdict(float)
    for episode in episodes(steps):
        z = defaultdict(float)
        for t, (s, a, r, after, terminal) in enumerate(episode):
            if actions:
                if values[s, a] < max(values[s, other] for other in actions[s]):
                    z.clear()
                ahead = 0 if terminal else max(values[after, other] for other in actions[after])
            else:
                ahead = 0 if terminal else values[key(episode[t + 1])]
            delta = r + gamma * ahead - values[key(episode[t])]
            z[key(episode[t])] = 1 if replacing else z[key(episode[t])] + 1
            for entry in z:
                values[entry] += alpha * delta * z[entry]
                z[entry] *= gamma * lambda_
    return values


def double_q(steps, coins, picks, actions, alpha, gamma):
    """`picks` settles each tie for the best next action, and must be one of the tied."""
    tables = {"A": table(actions), "B": table(actions)}
    for (s, a, r, after, terminal), coin, pick in zip(steps, coins, picks, strict=True):
        own, other = tables[coin], tables["B" if coin == "A" else "A"]
        assert terminal or math.isclose(own[after][pick], max(own[after].values()), abs_tol=1e-12)
        own[s][a] += alpha * (r + (0 if terminal else gamma * other[after][pick]) - own[s][a])
    return tables


def dyna(steps, imagined, actions, alpha, gamma, kappa=None):
    """`imagined` lists the (s, a) that were drawn after each step."""
    q, model, tried = table(actions), {}, {}
    for now, ((s, a, r, after, terminal), drawn) in enumerate(zip(steps, imagined, strict=True), 1):
        q_learning([(s, a, r, after, terminal)], q, alpha, gamma)
        if kappa is not None and not any(state == s for state, _ in model):
            model |= {(s, other): (0, s, False) for other in actions[s]}
        model[s, a], tried[s, a] = (r, after, terminal), now
        for pair in drawn:
            reward, *rest = model[pair]
            bonus = (kappa or 0) * math.sqrt(now - tried.get(pair, 0))
            q_learning([(*pair, reward + bonus, *rest)], q, alpha, gamma)
    return q


def prioritized_sweeping(steps, actions, n, theta, alpha, gamma):
    q, model, queue = table(actions), {}, {}
    order = [(s, a) for s in actions for a in actions[s]]

    def error(s, a):
        r, after, terminal = model[s, a]
        return r + (0 if terminal else gamma * max(q[after].values())) - q[s][a]

    def consider(s, a):
        if abs(error(s, a)) > theta:
            queue[s, a] = max(queue.get((s, a), 0), abs(error(s, a)))

    for s, a, r, after, terminal in steps:
        model[s, a] = r, after, terminal
        consider(s, a)
        for _ in range(n):
            if queue:
                top = min(queue, key=lambda pair: (-queue[pair], order.index(pair)))
                del queue[top]
                q[top[0]][top[1]] += alpha * error(*top)
                for pair, (_, landing, ends) in model.items():
                    if landing == top[0] and not ends:
                        consider(*pair)
    return q


def certainty_equivalence(steps, actions, gamma):
    seen, q = defaultdict(list), table(actions)
    for s, a, *outcome in steps:
        seen[s, a].append(outcome)
    for _ in range(600):
        v = {s: max(row.values(), default=0) for s, row in q.items()}
        for (s, a), outcomes in seen.items():
            q[s][a] = sum(r + (0 if ends else gamma * v[after]) for r, after, ends in outcomes) / len(outcomes)
    return q
