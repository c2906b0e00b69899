"""One play of one level, under the competition's rules. Every runner uses this loop."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass

from gvgai.clocks import STANDARD_CLOCKS, Clocks
from gvgai.enums import Action, Outcome
from gvgai.errors import UserError
from gvgai.results import EpisodeResult, PlayerResult, final_score
from gvgai.seats import Reply, Seat
from gvgai.state import StateObservation


@dataclass
class _Player:
    index: int
    seat: Seat
    actions: bytearray
    late_ticks: int = 0
    thinking_ms: float = 0.0
    slowest_ms: float = 0.0
    disqualification: str = ""


class Episode:
    """Referees a game from `state`, which it advances in place. Making one constructs the controllers.

    All the randomness that controllers get, the futures of their states included, comes from
    `controller_seed`, which must say nothing about the game's seed. `sealed` hides the game from them,
    and `forward_model=False` its rules too.
    """

    def __init__(
        self,
        state: StateObservation,
        seats: Sequence[Seat],
        clocks: Clocks = STANDARD_CLOCKS,
        *,
        controller_seed: int = 0,
        sealed: bool = False,
        forward_model: bool = True,
    ) -> None:
        if len(seats) != state.players:
            raise UserError(f"This game needs {state.players} controller(s), but has {len(seats)}.")
        self.state = state
        self._clocks = clocks
        self._sealed, self._forward_model = sealed, forward_model
        # Hashed, so that a caller who passes the game's own seed still gives nothing away.
        self._seeds = random.Random(hashlib.sha256(f"controllers {controller_seed}".encode()).digest())
        self._players = [_Player(index, seat, bytearray()) for index, seat in enumerate(seats)]
        self._result: EpisodeResult | None = None
        for player in self._players:
            reply = player.seat.start(self._view(player), self._seeds.getrandbits(63))
            self._judge(player, reply, "the constructor", clocks.construct_ms)

    @property
    def is_over(self) -> bool:
        return self.state.is_over or all(player.disqualification for player in self._players)

    def step(self) -> None:
        """Ask each seat for its action, and play one tick."""
        if self.is_over:
            return
        actions = [self._ask(player) for player in self._players]
        self.state.advance(*actions)
        for player, action in zip(self._players, actions, strict=True):
            player.actions.append(action)

    def play(self) -> EpisodeResult:
        """Play to the end."""
        while not self.is_over:
            self.step()
        return self.finish()

    def finish(self) -> EpisodeResult:
        """Show each seat the last state, once, and give the result. Stopped early, it is `UNDECIDED`."""
        if self._result is None:
            for player in self._players:
                if not player.disqualification:
                    reply = player.seat.finish(self._view(player))
                    self._judge(player, reply, "result", self._clocks.result_ms)
            self._result = EpisodeResult(tuple(map(self._result_of, self._players)), self.state.tick)
        return self._result

    def _view(self, player: _Player) -> StateObservation:
        return self.state.observed_by(
            player.index, self._seeds.getrandbits(63), self._sealed, self._forward_model
        )

    def _ask(self, player: _Player) -> Action:
        avatar = self.state.avatars[player.index]
        if avatar.outcome != Outcome.UNDECIDED:
            return Action.NIL
        if player.disqualification:
            return Action.ESCAPE  # out of the game, while an opponent plays on
        if not avatar.alive:
            return Action.NIL
        reply = player.seat.act(self._view(player))
        player.thinking_ms += reply.elapsed_ms
        player.slowest_ms = max(player.slowest_ms, reply.elapsed_ms)
        self._judge(player, reply, f"act at tick {self.state.tick}", self._clocks.disqualify_ms)
        if player.disqualification:
            return Action.ESCAPE
        if self._clocks.is_late(reply.elapsed_ms, self._clocks.act_ms):
            player.late_ticks += 1
            return Action.NIL
        is_legal = reply.action == Action.ESCAPE or reply.action in avatar.available_actions
        return reply.action if is_legal else Action.NIL

    def _judge(self, player: _Player, reply: Reply, call: str, limit_ms: float) -> None:
        if reply.fault:
            player.disqualification = reply.fault
        elif self._clocks.is_late(reply.elapsed_ms, limit_ms):
            spent, limit = self._clocks.describe(reply.elapsed_ms), self._clocks.describe(limit_ms)
            player.disqualification = f"{call} took {spent}; the limit is {limit}"

    def _result_of(self, player: _Player) -> PlayerResult:
        avatar = self.state.avatars[player.index]
        outcome = Outcome.DISQUALIFIED if player.disqualification else avatar.outcome
        return PlayerResult(
            outcome,
            final_score(outcome, avatar.score),
            bytes(player.actions),
            player.disqualification,
            player.late_ticks,
            player.thinking_ms,
            player.slowest_ms,
        )
