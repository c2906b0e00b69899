"""How an episode is drawn, played and paid. Python and the batched kernel both run these very functions."""

from typing import Any

from numba.extending import register_jitable

from gvgai.engine.chance import mix
from gvgai.enums import Action, Outcome

ACTION_COUNT = int(Action.ESCAPE)  # all but that last one
SEED_MASK = 2**63 - 1
_NEXT_EPISODE, _LEVEL, _FIRST_TICK = range(3)  # what is being drawn from an episode's seed


@register_jitable
def _draw(seed: int, purpose: int) -> int:
    return mix(mix(int(seed), 0), purpose) & SEED_MASK


@register_jitable
def next_seed(seed: int) -> int:
    return _draw(seed, _NEXT_EPISODE)


@register_jitable
def level_of(seed: int, level_count: int) -> int:
    return _draw(seed, _LEVEL) % level_count


@register_jitable
def advance_against_random(state: Any, action: int, seed: int) -> None:
    choices = state._avatar(1 - state.player).available_actions
    reply = int(choices[_draw(seed, _FIRST_TICK + state.tick) % len(choices)]) if len(choices) else 0
    if state.player:
        state.advance(reply, action)
    else:
        state.advance(action, reply)


@register_jitable
def bonus_for(outcome: Outcome, bonus: float) -> float:
    return bonus if outcome == Outcome.WIN else -bonus if outcome == Outcome.LOSS else 0.0


@register_jitable
def mark_actions(mask: Any, actions: Any) -> None:
    """NIL is always allowed."""
    mask[:] = 0
    mask[0] = 1
    for action in actions:
        mask[action] = 1
