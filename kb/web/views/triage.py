"""What the last ingest made of each conversation. These are a person's own words, so the view is local only."""

from typing import Any

from kb.base.text import clipped
from kb.pipeline.chats.findings import REASONS, Candidate, Discard, Reading, Verdict, source_path
from kb.pipeline.chats.readings import Readings
from kb.web.edition import Edition
from kb.web.views import Data

_EXCERPT_LETTERS = 400


def data(edition: Edition) -> Data:
    def audit() -> list[dict[str, Any]]:
        readings = Readings(edition.store.repository.cache_dir, writable=False).all()
        readings.sort(key=lambda reading: f"{reading.chat.started or ''}", reverse=True)
        return [_conversation(reading) for reading in readings]

    return {"audit": audit}


def _conversation(reading: Reading) -> dict[str, Any]:
    chat = reading.chat
    return {
        "key": source_path(chat),
        "title": chat.title or chat.id,
        "tool": chat.tool,
        "started": chat.started,
        "by_a_model": bool(reading.recipe),
        "findings": _findings(reading.choices, reading.discards),
        "windows": [_window(verdict) for verdict in reading.verdicts],
        "problems": [problem.message for problem in reading.problems],
    }


def _window(verdict: Verdict) -> dict[str, Any]:
    return {
        **{name: getattr(verdict, name) for name in ("outcome", "reason", "topics", "time")},
        "excerpt": clipped(verdict.excerpt, _EXCERPT_LETTERS),
        "findings": _findings(verdict.candidates, verdict.discards),
    }


def _findings(kept: list[Candidate], discarded: list[Discard]) -> list[dict[str, str]]:
    return [
        *({"kind": one.kind, "title": one.title} for one in kept),
        *({"kind": one.kind, "title": one.title, "left_out": REASONS[one.reason]} for one in discarded),
    ]
