"""Writes the code's workflows into the working tree, and commits the knowledge branch's own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from kb.base.errors import KbError
from kb.base.files import replace_file
from kb.base.repository import Repository
from kb.check.records import holds_knowledge
from kb.remotes.servers import HOW_TO_NAME_A_SERVER
from kb.review.links import project_of
from kb.review.workflows import owners, requirement
from kb.review.workflows.forges import FORGES, Forge, Templates
from kb.store.commits import Message
from kb.store.desk import Desk, desk_for
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer


@dataclass(frozen=True)
class Choices:
    forge: str | None = None
    requirement: str | None = None
    owners: Sequence[str] = ()
    force: bool = False
    offline: bool = False
    hub: bool = False
    pages: bool = False


@dataclass(frozen=True)
class File:
    path: str
    # None for the working tree.
    branch: str | None
    state: Literal["created", "replaced", "unchanged"]


@dataclass
class Written:
    forge: str
    requirement: str | None
    files: list[File] = field(default_factory=list)
    # Whether the knowledge branch's files wait for review.
    pending: bool = False
    next_steps: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def write_workflows(repository: Repository, choices: Choices) -> Written:
    """If one file is in the way, none is written."""
    if repository.top is None or holds_knowledge(repository):
        raise KbError("The workflows belong with the code, and there is none here.", "Run this in a checkout of it.")
    job = _Job(repository.top, _forge(repository, choices.forge), choices)
    return Writer(repository, Start(choices.offline)).run(job.run)


class _Job:
    def __init__(self, top: Path, forge: Forge, choices: Choices) -> None:
        forge = forge.with_extra("hub") if choices.hub else forge
        forge = forge.with_extra("pages") if choices.pages else forge
        self._top, self._forge, self._choices = top, forge, choices
        given = choices.requirement
        self._requirement = requirement.installed_from() if given is None else requirement.checked(given)
        self._codeowners = owners.codeowners(choices.owners)

    def run(self, store: Store) -> Written:
        forge, desk = self._forge, desk_for(store)
        if not store.source_branch:
            raise KbError("kb cannot tell which branch to scan.", "Name it with `kb config source_branch NAME`.")
        templates = Templates(forge, store.names, store.source_branch, self._requirement)
        code = {path: templates.render(name) for path, name in forge.with_the_code.items()}
        if forge.main_file and self._on_disk(forge.main_file) is None:
            code[forge.main_file] = templates.render("main")
        knowledge = {path: templates.render(name) for path, name in forge.with_the_knowledge.items()}
        owners_path = next((path for path in forge.owners_paths if path in desk.snapshot.files), forge.owners_paths[0])
        if self._choices.owners or owners_path not in desk.snapshot.files:
            knowledge[owners_path] = self._codeowners
        before = {path: _committed(store, desk, path) for path in (*knowledge, owners_path)}

        written = Written(forge.name, self._requirement, pending=desk.pending)
        written.files += (_file(path, None, self._on_disk(path), text) for path, text in code.items())
        written.files += (_file(path, desk.branch, before[path], text) for path, text in knowledge.items())
        is_placeholder = before[owners_path] == owners.WITHOUT_OWNERS
        self._require_room([file for file in written.files if not (is_placeholder and file.path == owners_path)])

        changed = [file for file in written.files if file.state != "unchanged"]
        blobs = {file.path: store.objects.write(knowledge[file.path].encode()) for file in changed if file.branch}
        desk.commit(dict(blobs), Message("ci", "Validate and review changes to the knowledge"))
        for file in changed:
            if file.branch is None:
                replace_file(self._top / file.path, code[file.path].encode())

        unowned = knowledge.get(owners_path, before[owners_path]) == owners.WITHOUT_OWNERS
        written.next_steps = self._next_steps(store, desk, unowned=unowned)
        if self._requirement and requirement.is_from_an_index(self._requirement):
            written.warnings.append(
                f"{requirement.DISTRIBUTION} is on no public index, so anyone could publish under that name. "
                "Make sure that pip in CI asks only an index of your own."
            )
        if self._choices.pages:
            written.warnings.append(
                "Pages may be public even where the repository is private, and this site replaces any that it has. "
                "It shows the reviewed records, the map and lines of code: check who can see it before you push."
            )
        return written

    def _on_disk(self, path: str) -> str | None:
        file = self._top / path
        if file.resolve() != file:
            raise KbError(f"{path} leads through a symbolic link, and kb follows none. No file was written.")
        for folder in file.parents:
            if folder.exists() and not folder.is_dir():
                raise KbError(f"{folder} is not a folder, so {path} has no place. No file was written.")
        return _text(file.read_bytes()) if file.exists() else None

    def _require_room(self, files: list[File]) -> None:
        taken = [
            file.path + (f" on `{file.branch}`" if file.branch else "") for file in files if file.state == "replaced"
        ]
        if taken and not self._choices.force:
            raise KbError(
                f"No file was written, because these differ from what kb would write: {', '.join(taken)}.",
                "Pass --force to replace them.",
            )

    def _next_steps(self, store: Store, desk: Desk, *, unowned: bool) -> list[str]:
        steps = []
        if not self._requirement:
            steps.append(
                f"Say where the jobs get kb, as in {requirement.EXAMPLE}: set the CI variable KB_REQUIREMENT, "
                "or run this again with --install and --force. Until then they stop at once."
            )
        if unowned:
            steps.append("Name who reviews the knowledge: run this again with `--owner @organisation/team`.")
        if main := self._forge.main_file:
            present = self._on_disk(main) or ""
            steps += (
                f"In your {main}, add `- local: {path}` under `include:`. Its jobs need the stage `test`, and "
                "`workflow: rules` that allow merge request pipelines."
                for path in self._forge.with_the_code
                if path not in present
            )
        steps += self._forge.settings
        share = "`kb propose`, and merge that" if desk.pending else "`kb sync --push`"
        return [*steps, f"Share `{store.names.branch}` with {share}. Then commit and push the files here."]


def _forge(repository: Repository, name: str | None) -> Forge:
    if name is None and (project := project_of(repository)):
        name = project.server.product.lower()
    if name is None:
        raise KbError(
            "kb cannot tell the forge from this repository's remote.",
            f"Say which: {' or '.join(f'`kb ci init {known}`' for known in FORGES)}.",
            HOW_TO_NAME_A_SERVER,
        )
    return FORGES[name]


def _file(path: str, branch: str | None, old: str | None, new: str) -> File:
    return File(path, branch, "created" if old is None else "unchanged" if old == new else "replaced")


def _committed(store: Store, desk: Desk, path: str) -> str | None:
    blob = desk.snapshot.files.get(path)
    return _text(store.shelf.read(blob)) if blob else None


def _text(data: bytes) -> str:
    """git may have changed the line endings on checkout, which is no edit."""
    return data.decode("utf-8", "replace").replace("\r\n", "\n")
