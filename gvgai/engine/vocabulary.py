"""Every word of VGDL, gathered from where the engine declares them. Importing this compiles nothing."""

from gvgai.engine import classes, effects, endings
from gvgai.engine.declare import ignored, integer, some_types
from gvgai.vgdl import limits
from gvgai.vgdl.vocabulary import Vocabulary

VOCABULARY = Vocabulary(
    header={
        "square_size": integer(-1, "Pixels a cell; -1 fits the level into 800.", (1, limits.SQUARE_SIZE)),
        "no_players": integer(1, "Number of players.", (1, limits.PLAYERS)),
        "no_counters": integer(0, "Number of counters.", (0, limits.COUNTERS)),
        "obs": some_types("The exact types that block the path-finding chasers.", required=False),
        **ignored("key_handler"),
    },
    sprite_classes=classes.CLASSES,
    effects=effects.EFFECTS,
    terminations=endings.TERMINATIONS,
    sprite_parameters=classes.COMMON,
    effect_parameters=effects.COMMON,
    termination_parameters=endings.COMMON,
    timer_parameters=effects.TIMER,
)
