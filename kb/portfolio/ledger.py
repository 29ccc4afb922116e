"""What kb wrote into each link, so that a person's edit can be told from it, and what the model said of each pair."""

import json
from pathlib import Path

import msgspec
from msgspec import Struct

from kb.base.errors import KbError, Unreadable
from kb.base.files import replace_file
from kb.base.text import decode_text
from kb.portfolio.folder import portfolio_folder
from kb.portfolio.links import LinkKind, Pair

Hashes = dict[str, str]


class Verdict(Struct, frozen=True):
    # A hash of the two records as the model saw them.
    basis: str
    kind: LinkKind | None
    confidence: float
    reason: str


class Ledger(Struct):
    """Keyed by `key_of`. A link that is in `written`, and has no file, was removed by a person."""

    written: dict[str, Hashes]
    verdicts: dict[str, Verdict] = {}
    # What a run was about to write. If it was killed, those files are neither edits nor removals.
    underway: dict[str, Hashes] = {}


def key_of(pair: Pair) -> str:
    return "\t".join(pair)


def ledger_path() -> Path:
    return portfolio_folder() / "ledger.json"


def read_ledger() -> Ledger:
    try:
        return msgspec.convert(json.loads(decode_text(ledger_path().read_bytes())), Ledger)
    except FileNotFoundError:
        return Ledger({})
    except (Unreadable, ValueError) as error:
        line = getattr(error, "line", None) or getattr(error, "lineno", 1)
        raise KbError(
            f"{ledger_path()}:{line}: {getattr(error, 'msg', error)}. Nothing was changed.",
            "Mend it. If you delete it, the links that you removed come back, and kb takes the others for yours.",
        ) from error


def keep_ledger(ledger: Ledger) -> None:
    if ledger != read_ledger():
        replace_file(ledger_path(), msgspec.json.format(msgspec.json.encode(ledger, order="sorted")) + b"\n")
