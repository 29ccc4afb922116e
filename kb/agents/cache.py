"""Valid replies, by agent, model, prompt and input. A failure never comes here."""

import hashlib
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec

from kb.agents.agent import Agent, O
from kb.base.memo import Memo


class ReplyCache:
    def __init__(self, folder: Path, *, writable: bool) -> None:
        self._replies = Memo(folder, "model-replies-1", bytes, writable=writable)
        self._splits = Memo(folder, "model-splits-1", bool, writable=writable)
        self._lock = threading.Lock()

    @staticmethod
    def key(identity: str, text: str) -> str:
        return hashlib.sha256(f"{identity}\0{text}".encode()).hexdigest()

    def output(self, agent: Agent[O], key: str) -> O | None:
        with self._lock:
            stored = self._replies.recall([key]).get(key)
        try:
            return msgspec.json.decode(stored, type=agent.output) if stored else None
        except msgspec.DecodeError:
            # A damaged reply is asked for again.
            return None

    def keep(self, key: str, output: Any) -> None:
        with self._lock:
            self._replies.keep({key: msgspec.json.encode(output)})

    def was_split(self, key: str) -> bool:
        with self._lock:
            return bool(self._splits.recall([key]))

    def keep_splits(self, keys: Collection[str]) -> None:
        with self._lock:
            known = self._splits.recall(keys)
            self._splits.keep({key: True for key in keys if key not in known})
