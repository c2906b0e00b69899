"""The line between a referee and an entrant: messages with a length, taken strictly in turn.

The referee's messages may be pickles. An entrant's are numbers and text, which cannot execute.
"""

import math
import struct
from collections.abc import Callable
from contextlib import suppress
from socket import socket
from typing import NamedTuple

from gvgai.competition.rules import Fault, Offence

PRACTISE, START, ACT, FINISH = b"P", b"S", b"A", b"F"
MAX_REASON = 4000

_LENGTH = struct.Struct("<I")
_ANSWER = struct.Struct("<BId")
_CONFESSIONS = (None, Offence.EXCEPTION, Offence.ANSWER, Offence.EXIT, Offence.MEMORY)


class Answer(NamedTuple):
    number: int = 0
    """An action, or a process id."""
    elapsed_ms: float = 0.0


def send(line: socket, message: bytes, waiting: Callable[[], None] = lambda: None) -> None:
    """`waiting` is called whenever the other side is slow, and may raise to give up."""
    rest = memoryview(_LENGTH.pack(len(message)) + message)
    while True:
        with suppress(TimeoutError):
            rest = rest[line.send(rest) :]
        if not rest:
            return
        waiting()


def receive(line: socket, waiting: Callable[[], None] = lambda: None, limit: float = math.inf) -> bytes:
    received = bytearray()
    while True:
        with suppress(TimeoutError):
            if not (piece := line.recv(65536)):
                raise ConnectionResetError
            received += piece
        if len(received) >= _LENGTH.size:
            (length,), have = _LENGTH.unpack_from(received), len(received) - _LENGTH.size
            if length > limit or have > length:
                raise garbled()
            if have == length:
                return bytes(received[_LENGTH.size :])
        waiting()


def send_answer(line: socket, number: int = 0, elapsed_ms: float = 0.0) -> None:
    send(line, _ANSWER.pack(0, number, elapsed_ms))


def send_fault(line: socket, fault: Fault) -> None:
    reason = fault.reason.encode(errors="replace")
    if len(reason) > MAX_REASON:
        reason = reason[: MAX_REASON // 2] + b"\n...\n" + reason[5 - MAX_REASON // 2 :]
    send(line, _ANSWER.pack(_CONFESSIONS.index(fault.offence), 0, 0) + reason)


def receive_answer(line: socket, waiting: Callable[[], None]) -> Answer:
    """The entrant's answer. Raises the fault that it sends instead."""
    message = receive(line, waiting, _ANSWER.size + MAX_REASON)
    if len(message) < _ANSWER.size:
        raise garbled()
    confession, number, elapsed_ms = _ANSWER.unpack_from(message)
    if confession >= len(_CONFESSIONS) or not 0 <= elapsed_ms < 1e12:
        raise garbled()
    if offence := _CONFESSIONS[confession]:
        raise Fault(offence, message[_ANSWER.size :].decode(errors="replace").strip() or offence)
    return Answer(number, elapsed_ms)


def garbled() -> Fault:
    return Fault(Offence.TAMPERING, "it sent the referee something other than an answer")
