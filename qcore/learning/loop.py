"""The one loop. A step in the app, bulk training, a sweep, a replay and the CS444 trials all run it."""

from qcore.learning.agent import Agent
from qcore.learning.method import Rule
from qcore.learning.progress import Stop
from qcore.learning.scores import Scores
from qcore.runtime.compiling import compilable
from qcore.runtime.draws import stream_key
from qcore.worlds.environments import NO_ACTION, Environment


@compilable
def learn(environment: Environment, agent: Agent, rule: Rule, scores: Scores, stop: Stop) -> None:
    """Choose, move, learn and record, until `stop`, or until the rule needs more memory."""
    progress = agent.progress
    while not stop.is_reached(progress) and rule.has_room(agent):
        action = agent.act(environment.given_action(progress.steps))
        move = environment.move(progress.state, action, progress.key, progress.steps, progress.epoch_start)
        agent.ledger.note_move(agent, move)
        rule.learn(agent, move)
        agent.finish_step(move)
        scores.add_step(agent, move)
        if move.terminal or move.truncated:
            agent.finish_epoch()
            scores.add_epoch(agent, move)
            progress.state = environment.first_state(progress.key, progress.steps)


@compilable
def begin(environment: Environment, agent: Agent, seed: int) -> None:
    """Put a fresh agent at the start."""
    progress = agent.progress
    progress.key = stream_key(seed)  # type: ignore[assignment]
    progress.planned_action = NO_ACTION
    progress.alpha_factor = progress.epsilon_factor = 1.0
    environment.begin(seed)
    progress.state = environment.first_state(progress.key, 0)
