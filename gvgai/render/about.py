"""What to tell a person about a game and its result."""

from itertools import groupby, takewhile

from gvgai.enums import Outcome
from gvgai.game import Game, Level
from gvgai.state import StateObservation


def opening_comment(text: str) -> list[str]:
    """The paragraphs of the comment with which a game's file opens."""
    lines = (line.strip() for line in text.removeprefix("\ufeff").splitlines())
    comment = (line.strip("# \t") for line in takewhile(lambda line: line[:1] in ("", "#"), lines))
    return [" ".join(paragraph) for has_words, paragraph in groupby(comment, bool) if has_words]


def natural_speed(game: Game) -> int:
    """Ticks a second at which a person can play it. On a grid, a tick is usually a whole cell."""
    avatars = (type_ for type_ in game.description.types if type_.is_avatar)
    return 25 if any(type_.values["physicstype"] for type_ in avatars) else 10


def level_name(game: Game, level: Level) -> str:
    for number in range(game.level_count):
        if level.path and game.level(number).path == level.path:
            return f"level {number}"
    return level.path.name if level.path else ""


def verdict(state: StateObservation) -> str:
    winners = [seat for seat, avatar in enumerate(state.avatars) if avatar.outcome == Outcome.WIN]
    if state.players == 1:
        return "Victory!" if winners else "Time is up" if state.tick >= state.max_ticks else "Game over"
    return (
        f"Player {winners[0] + 1} wins!" if len(winners) == 1 else "Both win!" if winners else "Nobody wins"
    )
