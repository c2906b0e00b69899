"""A seat played from another process, which the referee times from outside."""

from gvgai import wire
from gvgai.competition import line
from gvgai.competition.hosts import Host, blamed
from gvgai.competition.processes import Patience
from gvgai.competition.rules import Fault
from gvgai.enums import Action
from gvgai.seats import Reply
from gvgai.state import StateObservation

_UNBILLED_MS_PER_BYTE = 2e-5
_UNBILLED_START_MS = 20.0  # a new fork copies each page that it first writes to
_BACKSTOP_MS = 5000.0
"""Under a budget of advances, the CPU time that one call may take, with a millisecond more for each."""


class Entrant:
    """A `Seat` for one episode. Given a fault instead of a host, it has that fault from the start."""

    def __init__(self, host: Host | Fault, log: str = "") -> None:
        self.fault = host if isinstance(host, Fault) else None
        self.log = log
        self._is_seated = self._has_finished = False
        if isinstance(host, Host):
            self._host = host
            self._clocks = host.orders.rules.clocks
            self._states = wire.Sender()

    def start(self, state: StateObservation, seed: int) -> Reply:
        if self.fault:
            return Reply(fault=self.fault.reason)
        self._is_seated = True
        try:
            self._line, self._process = self._host.open_seat()
            with blamed(self._process):
                self._billed_to_ms = self._process.cpu_ms()
        except Fault as fault:
            return self._fail(fault)
        self._patience = Patience(
            self._process, self._host.orders.rules.limits.sleep_ms, self._host.check_use
        )
        message = line.START + seed.to_bytes(8) + self._states.encode(state)
        return self._call("the constructor", message, self._clocks.construct_ms, _UNBILLED_START_MS)

    def act(self, state: StateObservation) -> Reply:
        message = line.ACT + self._states.encode(state)
        return self._call(f"act at tick {state.tick}", message, self._clocks.disqualify_ms)

    def finish(self, state: StateObservation) -> Reply:
        reply = self._call("result", line.FINISH + self._states.encode(state), self._clocks.result_ms)
        self._has_finished = not reply.fault
        return reply

    def leave(self) -> None:
        """End its process, and collect its log."""
        if self._is_seated:
            self._is_seated = False
            self._host.close_seat(self._has_finished)
            self.log = self._host.scratch.take_log()

    def _call(self, call: str, message: bytes, limit_ms: float, unbilled_ms: float = 0.0) -> Reply:
        process, clocks = self._process, self._clocks
        unbilled_ms += process.unbilled_ms + len(message) * _UNBILLED_MS_PER_BYTE
        if clocks.advances:
            limit_ms = _BACKSTOP_MS + limit_ms / clocks.act_ms * clocks.advances
        try:
            with blamed(process):
                self._patience.begin(call, self._billed_to_ms, limit_ms + unbilled_ms, f"{limit_ms:g} ms")
                process.resume()
                answer = self._host.ask(self._line, message, self._patience)
                process.pause()
                # Since the last reading rather than since the call, so that no thinking falls between two.
                started_ms, self._billed_to_ms = self._billed_to_ms, process.cpu_ms()
            if answer.number > max(Action):
                raise line.garbled()
        except Fault as fault:
            return self._fail(fault)
        if clocks.advances:
            return Reply(Action(answer.number), answer.elapsed_ms)
        # Its own figure leaves out transport exactly, but is believed only to within what transport can cost.
        measured_ms = self._billed_to_ms - started_ms - unbilled_ms
        return Reply(Action(answer.number), max(answer.elapsed_ms, measured_ms))

    def _fail(self, fault: Fault) -> Reply:
        self.fault = fault
        self.leave()  # now, or an endless loop would run on beside its opponent
        return Reply(fault=fault.reason)
