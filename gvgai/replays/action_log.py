"""The reference's action logs."""

from gvgai.enums import Action, Outcome
from gvgai.errors import UserError
from gvgai.game import Game, Level
from gvgai.replays.replay import Replay
from gvgai.results import DISQUALIFIED_SCORE, MAX_TICKS, EpisodeResult, PlayerResult

MAX_LOG_TICKS = 1_000_000

_ACTIONS = {f"ACTION_{action.name}": action for action in Action}


def check_seed_fits(seed: int) -> None:
    if not -(2**31) <= seed < 2**31:
        raise UserError(f"An action log holds a signed 32-bit seed, and {seed} is not one.")


def to_action_log(replay: Replay) -> str:
    check_seed_fits(replay.seed)
    players = replay.result.players
    last_tick = replay.result.ticks - 1
    wins = [str(int(player.outcome == Outcome.WIN)) for player in players]
    scores = [str(float(player.score)) for player in players]
    # A dead avatar's column holds NIL. The reference leaves a gap there, and then cannot read its own log.
    moves = [[f"ACTION_{action.name}" for action in actions] for actions in replay.actions]
    if len(players) == 1:
        lines = [f"{replay.seed} {wins[0]} {scores[0]} {last_tick}", *(names[0] for names in moves)]
    else:
        rows = ("".join(f"{item} " for item in row) for row in (scores, wins, *moves))
        lines = [f"{replay.seed} {last_tick}", *rows]
    return "\n".join(lines) + "\n"


def from_action_log(text: str, game: Game, level: Level, where: str = "The action log") -> Replay:
    numbered = enumerate(text.splitlines(), 1)
    lines = [(number, line.upper().split()) for number, line in numbered if line.strip()]
    header_size = 1 if game.players == 1 else 3
    seed, ticks, wins, scores = _header([words for _, words in lines[:header_size]], game, where)

    max_ticks = max(ticks, MAX_TICKS)
    state = game.start(level, seed, max_ticks)
    rows = [[_action(word, where, number) for word in words] for number, words in lines[header_size:][:ticks]]
    rows += [[]] * (ticks - len(rows))
    played = []
    for row in rows:
        # The reference logs nothing for a dead avatar, so the survivors' actions move to the left.
        living = [seat for seat, avatar in enumerate(state.avatars) if avatar.alive]
        by_seat = dict(zip(living if len(row) == len(living) else range(game.players), row, strict=False))
        played.append([by_seat.get(seat, Action.NIL) for seat in range(game.players)])
        state.advance(*played[-1])

    columns = [bytes(row[seat] for row in played) for seat in range(game.players)]
    # There, one player's resignation or disqualification stops the game and leaves the others undecided.
    was_stopped = not state.is_over and (
        DISQUALIFIED_SCORE in scores or any(Action.ESCAPE in column for column in columns)
    )
    players = []
    for won, score, column, avatar in zip(wins, scores, columns, state.avatars, strict=True):
        if won:
            outcome = Outcome.WIN
        elif score == DISQUALIFIED_SCORE != avatar.score:
            outcome = Outcome.DISQUALIFIED
        else:
            outcome = Outcome.UNDECIDED if was_stopped and Action.ESCAPE not in column else Outcome.LOSS
        players.append(PlayerResult(outcome, score, column))
    return Replay(game, level, seed, EpisodeResult(tuple(players), ticks), max_ticks)


def _header(rows: list[list[str]], game: Game, where: str) -> tuple[int, int, list[bool], list[float]]:
    """The seed, the number of advances, and each player's win and score."""
    try:
        if game.players == 1:
            [[seed, win, score, last_tick]] = rows
            wins, scores = [win], [score]
        else:
            [seed, last_tick], scores, wins = rows
        if len(wins) == len(scores) == game.players and -1 <= int(last_tick) < MAX_LOG_TICKS:
            check_seed_fits(int(seed))
            return int(seed), int(last_tick) + 1, [int(win) == 1 for win in wins], list(map(float, scores))
    except ValueError:
        pass
    form = "'seed win score ticks'" if game.players == 1 else "'seed ticks', the scores, then the wins"
    raise UserError(
        f"{where} is not an action log for {game.players} player(s), as {game.name} has. "
        f"One starts with {form}, where ticks is below {MAX_LOG_TICKS:,}."
    )


def _action(word: str, where: str, line: int) -> Action:
    if word not in _ACTIONS:
        raise UserError(f"{where}, line {line}: {word[:40]!r} is not one of {', '.join(_ACTIONS)}.")
    return _ACTIONS[word]
