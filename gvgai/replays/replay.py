"""An episode that can be played again."""

from collections.abc import Iterator
from dataclasses import dataclass

from gvgai.enums import Action, Outcome
from gvgai.errors import UserError
from gvgai.game import Game, Level
from gvgai.results import MAX_TICKS, EpisodeResult, final_score
from gvgai.state import StateObservation


class ReplayMismatch(UserError):
    """The recorded actions do not lead to the recorded result."""


@dataclass(frozen=True)
class Replay:
    game: Game
    level: Level
    seed: int
    result: EpisodeResult
    """As recorded, with each player's actions."""
    max_ticks: int = MAX_TICKS
    controllers: tuple[str, ...] = ()

    @property
    def actions(self) -> list[tuple[Action, ...]]:
        """For each tick, the players' actions in seat order."""
        columns = (map(Action, player.actions) for player in self.result.players)
        return list(zip(*columns, strict=True))

    def start(self) -> StateObservation:
        return self.game.start(self.level, self.seed, self.max_ticks)

    def states(self) -> Iterator[StateObservation]:
        """The start, then the state after each tick. It is one object, advanced in place."""
        state = self.start()
        yield state
        for actions in self.actions:
            if state.is_over:
                return
            state.advance(*actions)
            yield state

    def verify(self) -> None:
        """Play the actions, and raise `ReplayMismatch` unless they give the recorded result."""
        *_, state = self.states()
        differences = []
        if state.tick != self.result.ticks:
            differences.append(f"it ends after {state.tick} ticks, not {self.result.ticks}")
        for seat, (avatar, recorded) in enumerate(zip(state.avatars, self.result.players, strict=True)):
            if recorded.outcome == Outcome.DISQUALIFIED:  # a ruling on time, which actions cannot show
                continue
            whose = f"player {seat}'s" if state.players > 1 else "the"
            score = final_score(avatar.outcome, avatar.score)
            if avatar.outcome != recorded.outcome:
                differences.append(f"{whose} outcome is {avatar.outcome.name}, not {recorded.outcome.name}")
            if score != recorded.score:
                differences.append(f"{whose} score is {score}, not {recorded.score}")
        if differences:
            raise ReplayMismatch(
                f"The recording does not reproduce on {self.game.name}: {'; '.join(differences)}."
            )
