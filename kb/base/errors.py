"""Errors that name their cause and the next step. Each door shows them in its own way."""


class KbError(Exception):
    """kb could not do what was asked. `hints` say what to do about it."""

    def __init__(self, message: str, *hints: str) -> None:
        super().__init__(message)
        self.message = message
        self.hints = hints


class Unreadable(KbError):
    """One file's content cannot be understood. The caller knows its path, and carries on with the others."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line
