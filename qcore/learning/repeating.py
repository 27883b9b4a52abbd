"""Runs the loop for one seed after another, and takes each run's results at some marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcore.learning.agent import Agent
from qcore.learning.loop import begin, learn
from qcore.learning.method import Rule
from qcore.learning.progress import FOREVER, Stop
from qcore.learning.scores import Scores, Totals
from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record, as_array, new_records, records_in
from qcore.worlds.environments import Environment


class Cursor(Record):
    row: int  # the next to fill
    steps: int  # taken in all runs so far


class Coverage(Record):
    nonzero: int
    tried: int
    start_valued_epoch: int
    has_diverged: int


@compilable
class Results(NamedTuple):
    """Row `run * len(marks) + mark` is one run at that mark."""

    cursor: Cursor
    seeds: Integers
    marks: Integers
    marks_are_steps: bool  # and not epochs
    totals: Sequence[Totals]
    coverage: Sequence[Coverage]
    values: Floats  # [row, state, column]; no rows if they are not wanted
    memory: Integers  # the learner's, as one block
    fresh_memory: Integers
    pauses: bool  # after each run, since the next must go back to the first settings

    def next_stop(self, stop: Stop, last_step: int) -> Stop:
        if len(self.marks) == 0:
            return Stop(last_step, stop.epochs, stop.start_valued, stop.change_after)
        mark = self.marks[self.cursor.row % len(self.marks)]
        if self.marks_are_steps:
            return Stop(min(last_step, mark), FOREVER, False, FOREVER)
        return Stop(last_step, mark, False, FOREVER)

    def is_at_mark(self, agent: Agent) -> bool:
        if len(self.marks) == 0:
            return False
        reached = agent.progress.steps if self.marks_are_steps else agent.progress.epochs
        return bool(reached >= self.marks[self.cursor.row % len(self.marks)] or agent.progress.has_diverged)

    def take(self, agent: Agent, scores: Scores) -> None:
        row, coverage = self.cursor.row, self.coverage[self.cursor.row]
        scores.write_totals(agent, self.totals[row])
        coverage.start_valued_epoch = agent.progress.start_valued_epoch
        coverage.has_diverged = agent.progress.has_diverged
        for state in range(len(agent.action_counts)):
            for action in range(agent.action_counts[state]):
                value = agent.values.of(state, agent.column(action))
                coverage.nonzero += value != 0
                coverage.tried += agent.visits[state, action] > 0
                if len(self.values) > 0:
                    self.values[row, state, agent.column(action)] = value
        self.cursor.row += 1

    def start_next_run(self, environment: Environment, agent: Agent) -> None:
        for place in range(len(self.memory)):
            self.memory[place] = self.fresh_memory[place]
        begin(environment, agent, self.seeds[self.cursor.row // len(self.marks)])


@compilable
def repeat(
    environment: Environment, agent: Agent, rule: Rule, scores: Scores, stop: Stop, results: Results, budget: int
) -> None:
    """Returns after `budget` steps at most, so that the caller can cancel.

    With no marks this is just `learn`. A single run comes this way too, so that the loop is compiled only once.
    """
    while True:
        before = agent.progress.steps
        learn(environment, agent, rule, scores, results.next_stop(stop, min(stop.steps, before + budget)))
        budget -= agent.progress.steps - before
        results.cursor.steps += agent.progress.steps - before
        if not results.is_at_mark(agent):
            return
        results.take(agent, scores)
        if results.cursor.row == len(results.totals):
            return
        if results.cursor.row % len(results.marks) == 0:
            results.start_next_run(environment, agent)
            if results.pauses:
                return


def new_results(
    seeds: Sequence[int] | Integers = (),
    marks: Sequence[int] = (),
    marks_are_steps: bool = False,
    shape: tuple[int, ...] = (0, 0),
    pauses: bool = False,
) -> Results:
    """`shape` is that of the values to keep, if any."""
    rows, no_memory = len(seeds) * len(marks), np.zeros(0, np.int64)
    return Results(
        cursor=new_records(Cursor, 1)[0],
        seeds=np.array(seeds, np.int64),
        marks=np.array(marks, np.int64),
        marks_are_steps=marks_are_steps,
        totals=new_records(Totals, rows),
        coverage=new_records(Coverage, rows),
        values=np.zeros((rows if shape[0] else 0, *shape)),
        memory=no_memory,
        fresh_memory=no_memory,
        pauses=pauses,
    )


def part_of(results: Results, first: int, end: int) -> Results:
    """For some of the runs. It fills in their rows of the whole."""
    rows = slice(first * len(results.marks), end * len(results.marks))
    return results._replace(
        cursor=new_records(Cursor, 1)[0],
        seeds=results.seeds[first:end],
        totals=records_in(as_array(results.totals)[rows], Totals),
        coverage=records_in(as_array(results.coverage)[rows], Coverage),
        values=results.values[rows],
    )
