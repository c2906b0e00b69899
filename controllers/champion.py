"""The champion: plan far in one random future, and check the next move in many. See docs/champion.md.

It first thinks across ticks for a whole solution, for as long as standing still is safe. Then it plays:
it follows its plan while fresh futures bear it out, and otherwise searches again from the safest moves.
"""

import random

import numpy as np

from gvgai import Action, Controller, Outcome, StateObservation, Timer
from gvgai.search import Explorer, Style, Taste, attempts, probe, restless_types, risk, summarize, try_plan

USABLE = 0.8  # of each clock
DEEP_NODES, NODES_A_MS = 2**22, 4096  # at most, and for each ms of the constructor's clock
LONGEST_WAIT = 1000  # ticks spent thinking about a puzzle
PLAYING_TICKS = 400  # kept for playing it out
SECOND_WAIT = 80  # after chance has spoilt a solution
MOST_DEAD_ENDS = 12  # searches that ran out of positions, after which thinking is pointless
QUICK_NODES = 5000  # for a search that has found a reward
FRESH_TICKS = 8  # for which a plan that still scores is followed without a search
RISK_SAMPLES, RISK_DEPTH = 10, 24
TRAIL_PATIENCE = 60  # ticks without progress after which a solution is given up

QUICK_STYLES = (
    Style(greed=0.5, haste=0, myopia=0.03, horizon=200),
    Style(greed=0.1, haste=0, myopia=0.02, horizon=200),
    Style(greed=1.0, haste=0, myopia=0.06, restraint=0.5, horizon=200),
    Style(greed=0.3, haste=0.02, restraint=2.0, horizon=300),
)
NO_PLAN = np.zeros(0, np.uint8)
IDLING = np.zeros(2000, np.uint8)


class Champion(Controller):
    def __init__(self, state: StateObservation, timer: Timer) -> None:
        limit = timer.limit_ms
        self.restless = restless_types(state, timer, 0.05 * limit)
        self.manner = probe(state, timer, 0.1 * limit)
        self.quick = Explorer()
        self.plan, self.wins, self.promised, self.planned_at = NO_PLAN, False, 0.0, 0
        self.trail_ends = self.rewarded_at = self.waits_until = state.tick
        self.fortune = (state.score, 0)

        self.deep, self.root = Explorer(min(int(NODES_A_MS * limit) + 64, DEEP_NODES), state_mb=64), state
        self.has_solved, self.has_strayed, self.dead_ends = False, False, 0
        self.pause(state, timer, LONGEST_WAIT)
        is_worth_it = self.manner.is_deterministic or self.waits_until > state.tick
        self.think(state, timer, limit * (USABLE if is_worth_it else 0.4))

    def warm_up(self, state: StateObservation, timer: Timer) -> None:
        """Call what a few ticks may miss, since even loading it from the cache takes longer than a tick."""
        self.search(state, timer, self.safest(state, timer))
        self.quick.lay_trail(state, self.restless, NO_PLAN, timer, 0)
        self.has_strayed = self.quick.keeps_to_trail

    def act(self, state: StateObservation, timer: Timer) -> Action:
        self.observe(state, timer)
        if self.has_strayed:
            self.has_solved = self.has_strayed = False
            self.pause(state, timer, SECOND_WAIT)
        if state.tick < self.waits_until and self.risk_of(state, IDLING, timer, 0.4, 3) == 0:
            self.think(state, timer, USABLE * timer.limit_ms)
            self.rewarded_at = state.tick
            return Action.NIL
        self.waits_until = 0
        if not (self.holds(state, timer) and self.risk_of(state, self.plan, timer, 0.5) == 0):
            self.search(state, timer, self.safest(state, timer))
            self.has_strayed = self.has_solved and not (self.wins or self.quick.keeps_to_trail)
        action, self.plan = self.plan[0], self.plan[1:]
        return Action(action)

    def observe(self, state: StateObservation, timer: Timer) -> None:
        if self.quick.visit(state, self.restless):
            self.trail_ends, self.rewarded_at = state.tick + TRAIL_PATIENCE, state.tick
        if state.tick == self.trail_ends:
            self.quick.lay_trail(state, self.restless, NO_PLAN, timer, 0)
        if state.tick > self.trail_ends and state.tick % 32 == 0 and not self.waits_until:
            self.restless = restless_types(state, timer, 0.1 * timer.limit_ms)
        fortune = (state.score, summarize(state, self.restless).wealth)
        if fortune[0] > self.fortune[0] or fortune[1] > self.fortune[1]:
            self.rewarded_at = state.tick
        self.fortune = fortune

    def boredom(self, state: StateObservation) -> float:
        """From 0, just after a reward, to 1."""
        return min((state.tick - self.rewarded_at) / 150, 1.0)

    # Thinking across ticks

    def pause(self, state: StateObservation, timer: Timer, most_ticks: int) -> None:
        """Resolve to stand still and think, for a part of the time that doing nothing is safe."""
        spent, idle_ticks = timer.elapsed_ms / timer.limit_ms, len(IDLING)
        for share in (0.1, 0.15, 0.2):
            until_ms = min(spent + share, USABLE + 0.05) * timer.limit_ms
            trial = try_plan(state.copy(), IDLING, timer, until_ms)
            if trial.outcome != Outcome.UNDECIDED:
                idle_ticks = min(idle_ticks, trial.ticks)
        if self.manner.is_deterministic:
            patience = max(idle_ticks - PLAYING_TICKS, idle_ticks // 4)
        else:
            patience = idle_ticks**2 // 16000 if state.players == 1 and idle_ticks > PLAYING_TICKS else 0
        self.waits_until = state.tick + min(patience, most_ticks)
        self.attempts, self.attempt_nodes = attempts(2**15), 0

    def think(self, state: StateObservation, timer: Timer, until_ms: float) -> None:
        until_ms -= 0.05 * timer.limit_ms
        while not self.has_solved and self.dead_ends < MOST_DEAD_ENDS and timer.elapsed_ms < until_ms:
            if not self.attempt_nodes:
                style, self.attempt_nodes = next(self.attempts)
                self.root = state.copy()
                self.deep.start(self.root, self.restless, self.coarsened(style), Taste(discount=0.999))
            if not self.deep.run(timer, until_ms, self.attempt_nodes):
                return
            self.attempt_nodes = 0
            self.dead_ends += self.deep.exhausted
            if self.deep.won:
                self.adopt(self.deep, self.root, timer)
                self.trail_ends, self.has_solved = state.tick + TRAIL_PATIENCE, True
        if self.has_solved or self.dead_ends == MOST_DEAD_ENDS:
            self.waits_until = 0

    def coarsened(self, style: Style) -> Style:
        """An avatar that takes many steps to cross a cell is mostly searched in longer ones."""
        size = self.root.block_size
        if (self.manner.is_continuous or self.manner.stride < size / 3) and random.random() < 0.75:
            hold = min(max(round(size / self.manner.stride / 2), 2), 6)
            return style._replace(hold=random.randint(2, hold + 1), grain=max(size // 2, 1))
        return style

    # Playing

    def holds(self, state: StateObservation, timer: Timer) -> bool:
        """Whether the plan still does what it promised, in a new future."""
        if not len(self.plan):
            return False
        trial = try_plan(state.copy(), self.plan, timer, 0.3 * timer.limit_ms)
        if self.wins:
            is_cut_short = trial.outcome == Outcome.UNDECIDED and trial.ticks < len(self.plan)
            return trial.outcome == Outcome.WIN or is_cut_short
        is_fresh = state.tick - self.planned_at < min(FRESH_TICKS, len(self.plan))
        return is_fresh and trial.outcome != Outcome.LOSS and state.score + trial.points >= self.promised

    def risk_of(
        self,
        state: StateObservation,
        plan: np.ndarray,
        timer: Timer,
        share: float,
        samples: int = RISK_SAMPLES,
    ) -> float:
        return risk(state, plan, samples, RISK_DEPTH, timer, share * timer.limit_ms)

    def safest(self, state: StateObservation, timer: Timer) -> list[Action]:
        """The first moves that risk little more than the safest. The longer nothing is gained, the more."""
        actions = (Action.NIL, *state.available_actions)
        spent, risks = timer.elapsed_ms / timer.limit_ms, []
        for number, action in enumerate(actions, 1):
            is_planned = len(self.plan) and self.plan[0] == action
            plan = self.plan if is_planned else np.array([action], np.uint8)
            risks.append(self.risk_of(state, plan, timer, spent + (0.65 - spent) * number / len(actions)))
        tolerance = min(risks) + 0.01 + ((state.tick - self.rewarded_at) / 1000 * random.random()) ** 2
        return [action for action, danger in zip(actions, risks, strict=True) if danger <= tolerance]

    def search(self, state: StateObservation, timer: Timer, openings: list[Action]) -> None:
        boredom, until_ms = self.boredom(state), (USABLE - 0.05) * timer.limit_ms
        style = self.coarsened(random.choice(QUICK_STYLES))
        if state.tick < self.trail_ends:
            style = style._replace(horizon=len(self.plan) + style.horizon)
        taste = Taste(caution=(1 - boredom) ** 2, curiosity=0.003 + 0.03 * boredom)
        future = state.copy()
        self.quick.start(future, self.restless, style, taste, openings)
        self.quick.suggest(self.plan, timer, until_ms)
        self.quick.run(timer, until_ms, QUICK_NODES)
        if self.quick.value < 0.3 and (boredom < 1 or random.random() < 0.2):
            self.quick.run(timer, until_ms)
        self.adopt(self.quick, future, timer)
        if not len(self.plan):
            self.plan = np.array([random.choice(openings)], np.uint8)

    def adopt(self, explorer: Explorer, future: StateObservation, timer: Timer) -> None:
        self.plan, self.wins, self.planned_at = explorer.plan, explorer.won, future.tick
        until_ms = (USABLE + 0.05) * timer.limit_ms
        if self.wins:
            self.quick.lay_trail(future, self.restless, self.plan, timer, until_ms)
            self.trail_ends = future.tick + TRAIL_PATIENCE
        else:
            self.promised = future.score + try_plan(future, self.plan, timer, until_ms).points
