"""The rules in force, compiled once for each tip of the knowledge. Reading the branch is slower than a check."""

import contextlib
import marshal
import sys
import zlib
from typing import Any

from kb.base.files import replace_cache
from kb.base.repository import Repository
from kb.check.rules import Reach, Rule, Rulebook, Ruling
from kb.store.names import Names

# Raise this whenever a record may compile differently.
_VERSION = 2
_CHECKSUM_BYTES = 4


def rules_in_force(repository: Repository) -> Rulebook:
    names, refs = Names(repository), repository.refs()
    tips = [refs.get(ref(names.branch)) for ref in (names.local_ref, names.remote_ref)]
    if not any(tips):
        missing = f"this clone has no `{names.branch}` branch. `kb sync` fetches it, and `kb scan` starts one"
        return Rulebook([], [missing], None, "", [])
    stamp = ascii([_VERSION, sys.version_info[:2], tips]).encode()
    file = repository.cache_dir / "rules"
    with contextlib.suppress(OSError):
        stored = file.read_bytes()
        if stored[:_CHECKSUM_BYTES] == _checksum(stamp, body := stored[_CHECKSUM_BYTES:]):
            return _unpacked(marshal.loads(body))
    from kb.check.compiling import compile_rulebook
    from kb.store.store import Store

    store = Store(repository)
    # A ref may have moved meanwhile, and what is stored must be what the stamp says.
    store.refs = refs
    book = compile_rulebook(store)
    body = marshal.dumps(_packed(book))
    # A check also works where it may not write.
    with contextlib.suppress(OSError):
        replace_cache(file, _checksum(stamp, body) + body)
    return book


def _checksum(stamp: bytes, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(stamp)).to_bytes(_CHECKSUM_BYTES)


def _packed(value: Any) -> Any:
    """marshal takes no named tuples."""
    if isinstance(value, list):
        return list(map(_packed, value))
    return tuple(map(_packed, value)) if isinstance(value, tuple) else value


def _unpacked(packed: Any) -> Rulebook:
    book = Rulebook(*packed)
    rules = map(Rule._make, book.rules)
    return book._replace(rules=[one._replace(decision=Ruling(*one.decision), reach=Reach(*one.reach)) for one in rules])
