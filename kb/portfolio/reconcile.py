"""Brings the link files in line with what was found, and keeps every edit of a person's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from kb.base.files import replace_file
from kb.base.yaml_writing import as_read, write_mapping
from kb.portfolio.ledger import Hashes, Ledger, Verdict, keep_ledger, key_of, read_ledger
from kb.portfolio.links import Link, LinkFile, link_files, links_folder, parse_link
from kb.records.fields import hash_of
from kb.records.ids import make_id
from kb.records.types import Problem


@dataclass
class Tally:
    added: list[Link] = field(default_factory=list)
    changed: list[Link] = field(default_factory=list)
    removed: list[Link] = field(default_factory=list)
    # Found again, but a person had removed them.
    dismissed: int = 0


class Reconciliation:
    """Nothing is written until `write`."""

    def __init__(self, found: list[Link], is_in_doubt: Callable[[Link], bool], *, restore: bool) -> None:
        """A link that `is_in_doubt` could not be looked for this time, and is left as it is."""
        self.tally = Tally()
        self.links: list[Link] = []
        self.problems: list[Problem]
        files, self.problems = link_files()
        self._before = read_ledger()
        self._written = self._before.underway | self._before.written
        self._underway: dict[str, Hashes] = {}
        self._contents: dict[Path, bytes | None] = {}
        wanted = {link.pair: link for link in found}
        for file in files:
            link = file.link if is_in_doubt(file.link) else self._revised(file, wanted.get(file.link.pair))
            self.links += [link] if link else []
        present = {key_of(file.link.pair) for file in files}
        # A file that cannot be read may be any link, so while there is one, a missing link does not come back.
        forgotten = {*self._before.underway, *(self._written if restore else ())} - present
        for key in () if self.problems else forgotten:
            self._written.pop(key, None)
        for link in (link for link in found if key_of(link.pair) not in present):
            if key_of(link.pair) not in self._written:
                self._add(link)
            elif not _path_for(link).exists():
                self.tally.dismissed += 1

    def write(self, verdicts: Mapping[str, Verdict]) -> None:
        ledger = replace(self._before, verdicts=dict(verdicts))
        keep_ledger(replace(ledger, underway=ledger.underway | self._underway))
        for path, content in self._contents.items():
            if content is None:
                path.unlink(missing_ok=True)
            else:
                replace_file(path, content)
        keep_ledger(Ledger(self._written, ledger.verdicts))

    def _add(self, link: Link) -> None:
        if not (path := _path_for(link)).exists():
            key = key_of(link.pair)
            self._contents[path] = write_mapping(_fields(link)).encode()
            self._underway[key] = self._written[key] = _hashes(link)
            self.tally.added.append(link)
            self.links.append(link)

    def _revised(self, file: LinkFile, wanted: Link | None) -> Link | None:
        key, page = key_of(file.link.pair), file.page
        ours = [hashes[key] for hashes in (self._before.written, self._before.underway) if key in hashes]
        if not ours:
            # A person wrote it. Once it is known, deleting it keeps kb's own from taking its place.
            self._written[key] = {}
            return file.link
        if not any(ours):
            return file.link
        if file.link == wanted and key not in self._before.underway:
            return file.link
        names = {*page.values, *(name for hashes in ours for name in hashes)}
        edited = {name for name in names if hash_of(page.values.get(name)) not in [one.get(name) for one in ours]}
        if wanted is None:
            if edited or page.comment_count:
                return file.link
            self._contents[file.path], self._underway[key] = None, self._written.pop(key, {})
            self.tally.removed.append(file.link)
            return None
        fields = _fields(wanted)
        for name in Link.__struct_fields__:
            if name not in edited:
                page = page.with_value(name, fields.get(name), Link.__struct_fields__)
        # An edited field keeps its old hash, so it still counts as edited when kb comes to agree with it.
        self._written[key] = {name: one for name, one in _hashes(wanted).items() if name not in edited}
        self._written[key] |= {name: one for name, one in ours[0].items() if name in edited}
        if page.values == file.page.values:
            return file.link
        self._contents[file.path], self._underway[key] = page.render(), self._written[key]
        self.tally.changed.append(link := parse_link(file.path, page.render()).link)
        return link


def _path_for(link: Link) -> Path:
    first_id = link.pair[0].rpartition("/")[2]
    return links_folder() / f"{make_id(first_id.rpartition('-')[0], key_of(link.pair))}.yaml"


def _fields(link: Link) -> dict[str, Any]:
    return {name: value for name, value in to_builtins(link).items() if value}


def _hashes(link: Link) -> Hashes:
    return {name: digest for name, value in _fields(link).items() if (digest := hash_of(as_read(value)))}
