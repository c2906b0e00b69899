"""A few short episodes for one entry, under a competition's rules and guards."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from gvgai.competition.config import CompetitionFile, ControllerItem
from gvgai.competition.entries import submissions, take_copy
from gvgai.competition.jobs import Board, Job, Played
from gvgai.competition.organiser import find_competition, workspace
from gvgai.competition.referee import Referee, Venue, rehearse
from gvgai.competition.rules import Offence, Rules
from gvgai.game import load_game
from gvgai.sets import game_set


def try_entries(
    place: str, games: list[str], ticks: int, competition: Path | None, trusted: bool
) -> Iterator[tuple[Job, Played]]:
    """Play the start of each game's first level. An entry that does not load is tried only once."""
    rules, readable = Rules(), []
    if competition:
        file = CompetitionFile(find_competition(competition))
        rules, readable = file.settings.rules, [file.folder / path for path in file.settings.readable]
    rules = replace(rules, max_ticks=ticks)
    loaded = [load_game(name) for name in games or game_set("training")[:3]]
    found = submissions(ControllerItem(controller=place, trusted=trusted), Path(), [])
    with workspace() as copies, closing(Referee(Venue(copies, tuple(readable)))) as referee:
        (opponent,) = submissions(ControllerItem(controller="random", name="(opponent)"), Path(), [])
        for number, submission in enumerate(found):
            entries = (take_copy(submission, copies, number, ()), take_copy(opponent, copies, -1, ()))
            for game in loaded:
                rehearse(entries[0], game.players)
                job = Job(
                    Board(game.name, game.text, game.level(0).text), 0, 0, entries[: game.players], rules
                )
                yield job, (played := referee.play(job))
                if played.offences[0] == Offence.LOAD:
                    break
