"""Keeps the knowledge branch's .gitattributes from choosing a program for git to run in .knowledge/."""

from kb.base.git import Git

_OFF = ("clean=", "smudge=", "process=", "required=false")


def filters_off(git: Git) -> list[str]:
    """Options for git. A filter is the user's own, but may run a script or read settings that lie on the branch."""
    keys = git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
    drivers = sorted({key.rpartition(".")[0] for key in keys.split("\0") if key})
    return [word for driver in drivers for setting in _OFF for word in ("-c", f"{driver}.{setting}")]
