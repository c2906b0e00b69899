"""Playing jobs, one after another, against entrants in processes of their own."""

import sys
import threading
from collections import Counter
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gvgai.clocks import Clocks
from gvgai.competition import confinement
from gvgai.competition.entrant import Entrant
from gvgai.competition.entries import Entry
from gvgai.competition.host import Orders
from gvgai.competition.hosts import ForkingHost, Host, HostFailure, LoneHost, Nursery
from gvgai.competition.jobs import Job, Played
from gvgai.competition.rules import Fault, Offence, Rules
from gvgai.competition.scratch import Scratch
from gvgai.engine.cache import CACHE
from gvgai.episode import Episode
from gvgai.errors import UserError
from gvgai.game import Level
from gvgai.practice import warm_up

LOADED_AT_ONCE = 3
_TRIES = 3

_Role = tuple[str, int]  # an entry's name, and the number of players that it has practised for


class Venue(NamedTuple):
    """What the referees on one machine have in common."""

    copies: Path
    """The folder of the entries' copies. Scratch folders go in it too."""
    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    forking: bool = sys.platform == "linux"


class Referee:
    """For the jobs of one event, on one thread. It keeps the last few entries loaded."""

    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self._nurseries: dict[bool, Nursery] = {}
        self._hosts: dict[_Role, Host] = {}
        self._unloadable: dict[_Role, tuple[Fault, str]] = {}
        self._unpractised: set[_Role] = set()
        self._hosts_lost: Counter[_Role] = Counter()
        self._busy = threading.Lock()
        self._is_closed = False

    def play(self, job: Job) -> Played:
        # An entrant killed from outside, by a shutdown or for want of memory, gets another try.
        for _ in range(_TRIES):
            with self._busy:
                if self._is_closed:
                    raise RuntimeError("This referee has been closed.")
                played = self._play_once(job)
            if Offence.KILLED not in played.offences:
                break
        return played

    def close(self) -> None:
        """From another thread, this waits for the episode in play."""
        self._is_closed = True
        with self._busy:
            for role in list(self._hosts):
                self._dismiss(role)
            while self._nurseries:
                self._nurseries.popitem()[1].close()

    def _play_once(self, job: Job) -> Played:
        state = job.board.game().start(Level(job.board.level_text), job.seed, job.rules.max_ticks)
        entrants = [self._entrant(entry, job.rules, len(job.entries)) for entry in job.entries]
        with ExitStack() as seats:
            for entrant in entrants:
                seats.callback(entrant.leave)
            episode = Episode(
                state,
                entrants,
                job.rules.clocks,
                controller_seed=job.controller_seed,
                sealed=True,
                forward_model=job.rules.forward_model,
            )
            result = episode.play()
        offences = tuple(
            entrant.fault.offence.value
            if entrant.fault
            else Offence.TIME.value
            if player.disqualification
            else ""
            for entrant, player in zip(entrants, result.players, strict=True)
        )
        return Played(result, offences, tuple(entrant.log for entrant in entrants))

    def _entrant(self, entry: Entry, rules: Rules, players: int) -> Entrant:
        role = (entry.name, players)
        if entry.defect:
            return Entrant(Fault(Offence.LOAD, entry.defect))
        if role in self._hosts and not (self._hosts[role].is_usable and self._hosts[role].process.is_alive()):
            self._dismiss(role)
            self._hosts_lost[role] += self._venue.forking
            if (
                self._hosts_lost[role] > _TRIES
            ):  # or it could stall the event with a long load for each episode
                self._unloadable[role] = (
                    Fault(Offence.TAMPERING, "it kept spoiling the start of its episodes"),
                    "",
                )
        for tries_left in reversed(range(_TRIES)):
            if role not in self._hosts and role not in self._unloadable:
                self._load(entry, rules, role, is_last_try=not tries_left)
        if role in self._unloadable:
            return Entrant(*self._unloadable[role])
        self._hosts[role] = self._hosts.pop(role)  # the most recently used comes last
        return Entrant(self._hosts[role])

    def _load(self, entry: Entry, rules: Rules, role: _Role, is_last_try: bool) -> None:
        while len(self._hosts) >= LOADED_AT_ONCE:
            self._dismiss(next(iter(self._hosts)))
        host = self._hosts[role] = self._new_host(entry, rules, players=role[1])
        try:
            host.load(practise=role not in self._unpractised)
        except Fault as fault:
            if is_last_try or (fault.offence is not Offence.KILLED and not host.is_imported):
                self._unloadable[role] = Fault(Offence.LOAD, fault.reason), host.scratch.take_log()
            elif fault.offence is not Offence.KILLED:  # a fault in practice costs only the practice
                self._unpractised.add(role)
            self._dismiss(role)
        except HostFailure:
            self._dismiss(role)
            raise

    def _new_host(self, entry: Entry, rules: Rules, players: int) -> Host:
        venue = self._venue
        confined = venue.forking and not entry.trusted and not confinement.obstacle()
        if not confined and entry.copy and not entry.trusted:
            raise cannot_confine(entry)
        scratch = Scratch(venue.copies, rules.limits)
        folder = venue.copies / entry.copy if entry.copy else None
        grants = [*self._shared_grants, *([confinement.Grant(folder)] if folder else [])] if confined else []
        orders = Orders(
            entry.spec_under(venue.copies), folder, rules, players, scratch.folder, confined, grants
        )
        if not venue.forking:
            return LoneHost(orders, scratch)
        if confined not in self._nurseries or not self._nurseries[confined].is_alive:
            self._nurseries[confined] = Nursery(confined)
        return ForkingHost(orders, scratch, self._nurseries[confined])

    @cached_property
    def _shared_grants(self) -> list[confinement.Grant]:
        venue = self._venue
        shared = [*confinement.libraries(), CACHE, *venue.readable]
        return confinement.apart_from(shared, [*venue.hidden, venue.copies])

    def _dismiss(self, role: _Role) -> None:
        host = self._hosts.pop(role)
        host.close()
        host.scratch.remove()


def rehearse(entry: Entry, players: int) -> None:
    """Check a bundled entry's options, and fill the compile cache, which entrants can read but not write."""
    if not entry.copy and entry.spec.source.path:
        try:
            warm_up(entry.spec_under(Path()).load(), Clocks(construct_ms=2, act_ms=1), players)
        except (UserError, ValueError, TypeError, ArithmeticError) as error:
            raise UserError(f"controllers: {entry.name}: {error}") from error


def cannot_confine(entry: Entry) -> UserError:
    return UserError(
        f"Entries such as {entry.name!r} cannot be confined on this machine: {confinement.obstacle()}.\n"
        "Unconfined, they can do all that you can. "
        "If you trust them, add --trusted, or `trusted: true` to the file."
    )
