"""The comparison on the shared player. A position is a number of moves."""

from functools import partial

from qcore.errors import InputError
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress, carry_on
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare import comparison, moves
from qcore.screens.compare.follower import Follower
from qcore.screens.compare.moves import EPOCH, STEP, Moves, Stretch
from qcore.screens.compare.options import MANY_EPOCHS, MOVES, SPEED, TAKEN_BACK
from qcore.screens.parts import controls, player
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted

_SHORTEST_TICK_MS = 100


class PairTimeline(player.Timeline):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        world, sides, _ = comparison.current(workspace)
        self._followers = workspace.memo(
            "compared runs", (world, sides), lambda: [Follower(Run(world, side)) for side in sides]
        )
        if self.at < 0:
            raise InputError(f"Of {counted(self.end, 'move')}, {self.end - self.at:,} cannot be taken back.")

    @property
    def runs(self) -> list[Run]:
        """Both, where the moves leave them."""
        for follower in self._followers:
            follower.follow(self._done)
        return [follower.run for follower in self._followers]

    @property
    def at(self) -> int:
        return self.end - self.workspace.get(TAKEN_BACK)

    @property
    def end(self) -> int:
        return moves.count(self._moves)

    @property
    def is_over(self) -> bool:
        return all(run.steps >= run.last_in_app for run in self.runs)

    @property
    def pace_ms(self) -> int:
        return max(_SHORTEST_TICK_MS, 1000 // self._a_second.length)

    def seek(self, position: int) -> None:
        self.workspace.set(TAKEN_BACK, self.end - position)

    def step(self) -> None:
        self.make(Stretch(1, STEP))

    def tick(self) -> None:
        length, kind = self._a_second
        self.make(Stretch(max(1, length * _SHORTEST_TICK_MS // 1000), kind))

    def make(self, stretch: Stretch) -> None:
        """Moves that neither learner can make, as at the end of a log, are not counted."""
        if self.is_over:
            return
        self._note(self._made(stretch))

    def make_slowly(self, stretch: Stretch) -> None:
        """Cancel leaves both learners where they were."""
        if not self.is_over:
            self.workspace.take_time("Learning", partial(self._made, stretch), self._note)

    def readout(self) -> object:
        epochs, steps = moves.count(self._done, EPOCH), moves.count(self._done, STEP)
        return [tag("b", counted(epochs, "episode")), " ", tag("b", f"+ {counted(steps, 'step')}")]

    def longer_steps(self) -> object:
        count = controls.option_box(self.workspace, MANY_EPOCHS, inputmode="numeric")
        one = controls.button("Episode", "epoch", "E", off=self.is_over)
        return [one, tag("span.joined", count, controls.button("episodes", "epochs", "N", off=self.is_over))]

    def speed_control(self) -> Markup:
        return controls.option_select(self.workspace, SPEED)

    def _made(self, stretch: Stretch, progress: OnProgress = carry_on) -> Stretch:
        """Take both learners through the stretch. Gives as much of it as either could make."""

        def report(place: int, first_epoch: int, run: Run) -> None:
            progress((place + max(0, run.epochs - first_epoch) / stretch.length) / len(self._followers))

        done, lengths = moves.with_stretch(self._done, self.at, stretch), []
        for place, follower in enumerate(self._followers):
            follower.follow(self._done)  # work that was stopped may have left it further on
            lengths.append(follower.go_on(done, stretch, partial(report, place, follower.run.epochs)))
        return stretch._replace(length=max(lengths))

    def _note(self, made: Stretch) -> None:
        at = self.at
        self.workspace.set(MOVES, moves.format_moves(moves.with_stretch(self._moves, at, made)))
        self.seek(at + made.length)

    @property
    def _moves(self) -> Moves:
        return moves.parse_moves(self.workspace.get(MOVES))

    @property
    def _done(self) -> Moves:
        return moves.split(self._moves, self.at)[0]

    @property
    def _a_second(self) -> Stretch:
        """What Play does in a second."""
        return moves.parse_moves(self.workspace.get(SPEED))[0]


def _one_epoch(workspace: Workspace, _: Event) -> None:
    player.pause(workspace)
    PairTimeline(workspace).make(Stretch(1, EPOCH))


def _many_epochs(workspace: Workspace, _: Event) -> None:
    workspace.require_no_refusals()
    player.pause(workspace)
    PairTimeline(workspace).make_slowly(Stretch(workspace.get(MANY_EPOCHS), EPOCH))


ACTIONS: dict[str, Action] = player.actions(PairTimeline) | {"epoch": _one_epoch, "epochs": _many_epochs}
