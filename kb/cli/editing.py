"""Lets a person edit a record in the editor that git uses. What they typed is never thrown away."""

import os
import shlex
import subprocess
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
    except BaseException as error:
        if not draft.exists() or draft.read_bytes() == data:
            draft.unlink(missing_ok=True)
        elif isinstance(error, KbError):
            raise KbError(error.message, *error.hints, f"Your version is in {draft}.") from error
        else:
            output.note(f"\nYour version is in {draft}.")
        raise
    draft.unlink()
    return written


def _edit(draft: Path, editor: str, original: bytes, store: Callable[[bytes], Written]) -> Written | None:
    while True:
        _open(editor, draft)
        if (edited := draft.read_bytes()) == original:
            return None
        try:
            return store(edited)
        except Unreadable as error:
            output.warn([f"line {error.line}: {error.message}" if error.line else error.message])
            if not click.confirm("Edit it again?", default=True):
                raise KbError("The record is not valid, so it was not stored.") from error


def _open(editor: str, file: Path) -> None:
    """To git the setting is a shell command, so it may hold `~` or a variable."""
    words = ["/bin/sh", "-c", f'{editor} "$@"', editor] if os.name == "posix" else shlex.split(editor)
    if status := subprocess.run([*words, str(file)], check=False).returncode:
        raise KbError(
            f"The editor `{editor}` ended with status {status}, so nothing was stored.",
            "`git config core.editor PROGRAM` chooses another.",
        )
