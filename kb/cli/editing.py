"""Lets a person edit a record in the editor that git uses. What they typed is never thrown away."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from kb.base.errors import KbError, Unreadable
from kb.base.repository import Repository
from kb.cli import output
from kb.store.authoring import Written


def edit_until_stored(repository: Repository, data: bytes, store: Callable[[bytes], Written]) -> Written | None:
    """Opens the editor again for as long as the record is invalid. Gives None if it was left as it was."""
    if not output.has_terminal():
        raise KbError("Editing needs a terminal.", "Edit the file in .knowledge/ and commit it there instead.")
    editor = repository.git.run("var", "GIT_EDITOR")
    with tempfile.NamedTemporaryFile(prefix="kb-record-", suffix=".md", delete=False) as file:
        file.write(data)
    draft = Path(file.name)
    try:
        written = _edit(draft, editor, data, store)
    except KbError as error:
        raise KbError(error.message, *error.hints, f"Your version is in {draft}.") from error
    draft.unlink()
    return written


def _edit(draft: Path, editor: str, original: bytes, store: Callable[[bytes], Written]) -> Written | None:
    while True:
        click.edit(editor=editor, filename=str(draft))
        if (edited := draft.read_bytes()) == original:
            return None
        try:
            return store(edited)
        except Unreadable as error:
            output.warn([f"line {error.line}: {error.message}"])
            if not click.confirm("Edit it again?", default=True):
                raise KbError("The record is not valid, so it was not stored.") from error
