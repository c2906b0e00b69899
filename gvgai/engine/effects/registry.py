"""How an effect is declared, and the parameters that all of them take."""

from collections.abc import Callable
from dataclasses import dataclass

from gvgai.engine.declare import camel_case, flag, ignored, integer, integers, real
from gvgai.engine.jit import Function, inlined, kernel
from gvgai.engine.layout import PAYS_SCORE, Rule, World
from gvgai.vgdl import vocabulary
from gvgai.vgdl.vocabulary import Parameter

COMMON = {
    "scoreChange": integers("Points for each player at each firing; one value pays them all."),
    "counter": integers("What each firing adds to each of the game's counters."),
    "counterElse": integers("The same; transformIfCount adds it when its count fails."),
    "applyScore": flag(True, "Whether scoreChange is paid. A conditional effect decides this itself."),
    "count": flag(True, "Whether counter is added."),
    "countElse": flag(True, "Whether counterElse is added."),
    "prob": real(1, "Chance that a spawn or attractGaze happens. Other effects ignore it."),
    "repeat": integer(1, "How many times in a row a collision rule runs."),
    "enabled": flag(True, "Whether the rule runs at all."),
    "inBatch": flag(False, "Fire once for all that a sprite touches. Only two effects can."),
    **ignored("is_kill_effect is_stochastic sequential hashCode"),
}
TIMER = {
    "timer": integer(-1, "Delay or period, in ticks."),
    "repeating": flag(False, "Fire again every `timer` ticks."),
    "nextExecution": integer(
        -1, "Any other value makes it wait `timer` ticks first; otherwise it fires at once."
    ),
}


@dataclass(frozen=True)
class Effect(vocabulary.Effect):
    number: int = 0
    # Whom it may remove, and whom it may move or otherwise change: `a`, `b`, or a parameter that names a
    # type. Sprites that no rule alters become fixtures, so these must leave nobody out.
    removes: tuple[str, ...] = ()
    alters: tuple[str, ...] = ()
    sweeps: bool = False


EFFECTS: dict[str, Effect] = {}
BEHAVIOURS: list[Callable[..., None]] = []  # (world, rule, a, b)


def effect(
    needs: str, removes: str = "", alters: str = "", sweeps: bool = False, **parameters: Parameter
) -> Callable[[Function], Function]:
    """Declare the effect that a function is named for. Its docstring is the help.

    `needs` lists the sprites, `a` and `b`, without which a firing does nothing. `sweeps` marks an effect
    that visits a whole type.
    """

    def declare(function: Function) -> Function:
        name = camel_case(function.__name__)
        EFFECTS[name] = Effect(
            name,
            " ".join((function.__doc__ or "").split()),
            {**COMMON, **parameters},
            needs_first=bool(needs),
            needs_second="b" in needs,
            number=len(BEHAVIOURS),
            removes=tuple(removes.split()),
            alters=tuple(alters.split()),
            sweeps=sweeps,
        )
        BEHAVIOURS.append(kernel(function))
        return function

    return declare


@inlined
def set_payment(world: World, rule: Rule, payment: int, due: bool) -> None:
    """Switch one of a rule's payments on or off, until a later firing switches it again."""
    others = world.state.rule_flags[rule.number] & ~payment
    world.state.rule_flags[rule.number] = others | payment * due


@inlined
def succeeds(world: World, rule: Rule, condition: bool) -> bool:
    """The condition of an effect that scores only when it holds."""
    set_payment(world, rule, PAYS_SCORE, condition)
    return condition
