"""Unscored practice, so that compiling and loading happen before the clocks start."""

import gc
from dataclasses import replace
from functools import cache

from gvgai.clocks import STANDARD_CLOCKS, Clocks
from gvgai.episode import Episode
from gvgai.game import Level, parse_game
from gvgai.seats import LocalSeat, MakeController, Reply, Seat
from gvgai.state import StateObservation

PRACTICE_TICKS = 3

# Every category of sprite, so that a controller's branches for each of them run.
_GAME = """
BasicGame no_players={players}
    SpriteSet
        exit > Door
        coin > Resource
        crate > Passive
        bat > RandomNPC cooldown=2
        dart > Missile singleton=True
        avatar > ShootAvatar stype=dart
            first >
            second >
    LevelMapping
        e > exit
        c > coin
        o > crate
        b > bat
        A > first
        B > second
    InteractionSet
        crate avatar > bounceForward
        crate wall > undoAll
        avatar wall > stepBack
        bat wall > stepBack
        dart wall > killSprite
        bat dart > killBoth scoreChange=2
        avatar bat > killSprite
        coin avatar > collectResource scoreChange=1
        exit avatar > killSprite
    TerminationSet
        SpriteCounter stype=exit win={won}
        SpriteCounter stype=avatar win={lost}
"""
_LEVEL = """\
wwwwwwwww
wAc o  bw
wcB w  ew
wwwwwwwww"""


@cache
def practice_states(players: int = 1) -> tuple[StateObservation, ...]:
    """The starts of the practice games: one with chance in it, and one without. Copy them before use."""
    won, lost = ",".join(["True"] * players), ",".join(["False"] * players)
    game = parse_game(_GAME.format(players=players, won=won, lost=lost), name="practice")
    level = _LEVEL if players > 1 else _LEVEL.replace("B", " ")
    return tuple(game.start(Level(text)) for text in (level, level.replace("b", " ")))


def warm_up(
    make: MakeController, clocks: Clocks = STANDARD_CLOCKS, players: int = 1, forward_model: bool = True
) -> None:
    """Let a controller play a few ticks of each practice game, and call its `warm_up` hook."""
    lenient = replace(clocks, enforced=False)
    seat = LocalSeat(make, lenient)
    seats: list[Seat] = [seat, *[_Idle()] * (players - 1)]
    for start in practice_states(players):
        episode = Episode(
            start.copy(same_future=True), seats, lenient, sealed=True, forward_model=forward_model
        )
        for _ in range(PRACTICE_TICKS):
            episode.step()
        episode.finish()
    seat.controller.warm_up(start.observed_by(0, 0, True, forward_model), clocks.timer(clocks.act_ms))
    # A full collection would walk all that Numba has loaded, which takes longer than a tick may.
    gc.freeze()


class _Idle:
    def start(self, state: StateObservation, seed: int) -> Reply:
        return Reply()

    def act(self, state: StateObservation) -> Reply:
        return Reply()

    finish = act
