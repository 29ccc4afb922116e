"""Adds repositories to the lists, takes them off, and fetches them. Only this uses the network for them."""

import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings, settings_path
from kb.records.page import Page
from kb.records.types import Problem
from kb.store import addresses, mirrors
from kb.store.addresses import identity_of
from kb.store.authoring import configure, settings_in_hand
from kb.store.linked import Project, address_of, name_of, personal_list, place_key, team_list
from kb.store.store import Store
from kb.store.transaction import Writer
from kb.store.turns import turn_at

_AT_ONCE = 8


class Listed(NamedTuple):
    name: str
    # The file that has the list. None if it needed no change.
    stored_in: str | None


class Fetched(NamedTuple):
    changed: list[str]
    problems: list[Problem]


def fetch_all(projects: Iterable[Project]) -> Fetched:
    fetched = Fetched([], [])
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for project, job in [
            (one, pool.submit(mirrors.fetch, one.url, anonymous=one.anonymous)) for one in projects if one.url
        ]:
            try:
                fetched.changed.extend([project.name] if job.result() else [])
            except KbError as error:
                fetched.problems.append(project.problem(error.message))
    return fetched


def checked_address(typed: str, folder: Path, name: str | None, *, offline: bool) -> tuple[str, list[str]]:
    """What the user typed, as a checkout's full path or as a URL, which is fetched. Also gives warnings."""
    if name is not None and not addresses.is_name(name):
        raise KbError(f"{name!r} cannot be a project's name.", "Use letters, digits and `_ . -`.")
    path = folder / Path(typed).expanduser()
    if typed and path.is_dir():
        repository = Repository(path, elsewhere=True)
        if repository.top:
            return str(repository.top), []
        typed = repository.git_dir.as_uri()
    elif not (addresses.is_remote(typed) or typed.startswith("file:///")):
        raise KbError("That is neither a folder nor an https, ssh, git or file URL without a password.")
    try:
        if not offline:
            mirrors.fetch(typed)
    except mirrors.NoBranch as error:
        return typed, [f"{typed}: {error.message}"]
    except KbError as error:
        raise KbError(f"{typed} was not added: {error.message}", "--offline adds it without fetching.") from error
    return typed, []


def add_personal(address: str, name: str | None) -> Listed:
    listed = personal_list()
    if known := _same(listed, [address], name):
        return Listed(known.name, None)
    name, entry = _entry(address, name, [project.name for project in listed])
    return Listed(name, _save_personal([*load_user_settings().projects, entry]))


def add_to_team(writer: Writer, address: str, name: str | None) -> Listed:
    """A checkout is shared as its origin's URL, or else by name. Where it lies is kept in this clone alone."""
    repository = writer.repository
    is_checkout = addresses.is_path(address)
    origin = address_of(Repository(address, elsewhere=True)) if is_checkout else address
    if identity_of(origin) == identity_of(address_of(repository)):
        raise KbError("That is this repository itself.")
    # Before an https host, a user name may well be a token.
    shared = re.sub(r"^https://[^/]*@", "https://", origin)
    by_name = is_checkout and not addresses.is_remote(shared)

    def change(store: Store) -> Listed:
        entries = settings_in_hand(store).linked
        listed = team_list(store, entries)
        if addresses.is_local(address):
            listed = [_as_placed(project, address, shared, name) for project in listed]
        if known := _same(listed, [address, shared], name):
            return Listed(known.name, None)
        given, entry = _entry(shared, name, [name_of(repository), *(project.name for project in listed)])
        return Listed(given, f"kb.yaml on {configure(store, {'linked': [*entries, given if by_name else entry]})}")

    added = writer.run(change)
    if addresses.is_local(address):
        with turn_at(repository):
            repository.git.run("config", place_key(added.name), address)
    return added


def remove_personal(name: str) -> Listed:
    listed = personal_list()
    return Listed(name, _save_personal(_without(name, load_user_settings().projects, listed, "your list")))


def remove_from_team(writer: Writer, name: str) -> Listed:
    def change(store: Store) -> str:
        entries = settings_in_hand(store).linked
        return configure(store, {"linked": _without(name, entries, team_list(store, entries), "kb.yaml") or None})

    branch, repository = writer.run(change), writer.repository
    if place_key(name) in repository.config:
        with turn_at(repository):
            repository.git.ask("config", "--unset-all", place_key(name))
    return Listed(name, f"kb.yaml on {branch}")


def _as_placed(project: Project, address: str, origin: str, name: str | None) -> Project:
    """A link that the user names, or that is only a name, is meant to be read at the local address."""
    is_meant = project.name == name or (not name and project.address == addresses.repository_name(origin))
    is_free = name or not (project.checkout or project.url)
    is_there = project.checkout == Path(address)
    return project._replace(entry=address) if is_there or (is_meant and is_free) else project


def _same(listed: Sequence[Project], spellings: Sequence[str], name: str | None) -> Project | None:
    identities = set(map(identity_of, spellings))
    known = next((project for project in listed if identity_of(project.address) in identities), None)
    if known and name not in (None, known.name):
        raise KbError(f"It is already listed, as {known.name}.", "Remove it first, to give it another name.")
    return known


def _entry(address: str, name: str | None, taken: Sequence[str]) -> tuple[str, str]:
    if name in taken:
        raise KbError(f"Another repository is called {name}.", "Give this one another --name.")
    name = name or addresses.free_name(address, taken)
    return name, _spelt(name, address)


def _spelt(name: str, address: str) -> str:
    return address if name == addresses.repository_name(address) else f"{name}={address}"


def _without(name: str, entries: Sequence[str], listed: Sequence[Project], where: str) -> list[str]:
    """The others keep their names, even one that had made way for this one."""
    gone = next((project for project in listed if project.name == name), None)
    if gone is None:
        raise KbError(f"Nothing in {where} is called {name}.", "`kb projects list` shows which list has what.")
    pinned = {project.entry: _spelt(project.name, project.address) for project in listed}
    kept = (one for one in entries if identity_of(addresses.split_entry(one)[1]) != identity_of(gone.address))
    return [pinned.get(entry, entry) for entry in kept]


def _save_personal(entries: list[str]) -> str:
    path = settings_path().resolve()
    page = Page.parse(path.read_bytes() if path.exists() else b"", markdown=False)
    replace_file(path, page.with_value("projects", entries or None).render())
    return str(path)
