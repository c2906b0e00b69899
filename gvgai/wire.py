"""Sending the successive states of an episode to another process, without repeating what they share.

The bytes are pickles, so they go only from a referee to an entrant, never back.
"""

import pickle

from gvgai.stage import Stage
from gvgai.state import History, StateObservation


class Sender:
    def __init__(self) -> None:
        self._stage: Stage | None = None
        self._history: History = None

    def encode(self, state: StateObservation) -> bytes:
        stage = None if state._tables is self._stage else state._tables
        continues = stage is None and _descends(state._history, self._history)
        events = state._event_bytes(since=self._history if continues else None)
        self._stage, self._history = state._tables, state._history
        return pickle.dumps((stage, state._data, continues, events), pickle.HIGHEST_PROTOCOL)


def _descends(history: History, ancestor: History) -> bool:
    while history is not ancestor and history is not None:
        history = history[0]
    return history is ancestor


class Receiver:
    _stage: Stage
    _history: History = None

    def decode(self, message: bytes) -> StateObservation:
        stage, data, continues, events = pickle.loads(message)
        if stage is not None:
            self._stage = stage
        earlier = self._history if continues else None
        self._history = (earlier, events) if events else earlier
        return StateObservation(self._stage, data, self._history)
