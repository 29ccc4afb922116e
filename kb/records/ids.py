"""Makes ids from sources, and finds the record that a person means."""

import difflib
import hashlib
import re
import unicodedata
from collections.abc import Container, Iterable
from typing import NamedTuple

from kb.base.errors import KbError
from kb.records.numbers import number_key

_SLUG_LETTERS = 48
_DIGEST_LETTERS = 6
_SHOWN_CANDIDATES = 8


class Known(NamedTuple):
    """The names that one record goes by."""

    id: str
    number: str | None = None
    path: str = ""


def make_id(title: str, origin: str, taken: Container[str] = ()) -> str:
    """The same title and origin give the same id in every clone."""
    words = re.findall("[a-z0-9]+", re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", title.casefold())))
    slug = "-".join(words)
    if len(slug) > _SLUG_LETTERS:
        slug = slug[: _SLUG_LETTERS + 1].rpartition("-")[0] or slug[:_SLUG_LETTERS]
    candidates = (f"{slug or 'decision'}-{origin_digest(origin, length)}" for length in range(_DIGEST_LETTERS, 40))
    return next(candidate for candidate in candidates if candidate not in taken)


def origin_digest(origin: str, length: int = _DIGEST_LETTERS) -> str:
    return hashlib.sha256(origin.encode()).hexdigest()[:length]


def resolve(name: str, records: Iterable[Known], among: str = "record") -> str:
    """The id that `name` stands for: itself, a team's number such as `orders/ADR-12`, or a unique prefix."""
    known = list(records)
    lowered = name.strip().lower()
    folder, _, number = lowered.rpartition("/")
    for matches in (
        [record for record in known if record.id == lowered],
        [record for record in known if _has_number(record, number_key(number), folder)],
        [record for record in known if lowered and record.id.startswith(lowered)],
        [record for record in known if len(lowered) >= _DIGEST_LETTERS and record.id.endswith(f"-{lowered}")],
    ):
        if len(matches) == 1:
            return matches[0].id
        if matches:
            shown = [f"{record.id}  {record.path}".strip() for record in sorted(matches)[:_SHOWN_CANDIDATES]]
            raise KbError(f"{name!r} names {len(matches)} records. Say which:", *shown)
    near = difflib.get_close_matches(lowered, [record.id for record in known], n=3, cutoff=0.5)
    raise NotFound(f"No {among} is called {name!r}.", *(f"Did you mean {record_id}?" for record_id in near))


class NotFound(KbError):
    """No record goes by that name."""


def _has_number(record: Known, key: str, folder: str) -> bool:
    if not record.number or (folder and f"/{folder}/" not in f"/{record.path.lower()}"):
        return False
    own = number_key(record.number)
    return own == key or (key.isdigit() and own.endswith(f"-{key}"))
