"""Puts a test's repository on a stand-in forge."""

from tests.support.repos import PROPOSAL


def host_at(repo, remote, address):
    """The remote gets a forge's address, which the user's git settings rewrite to the bare repository."""
    repo.git("config", "--global", "--add", f"url.{remote.path.as_uri()}.insteadOf", address)
    repo.git("remote", "set-url", "origin", address)


def receive_hook(remote, script, name="pre-receive"):
    hook = remote.path / "hooks" / name
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)
    return hook


def as_reviewer(remote, name="reviewer", branch=PROPOSAL):
    """A clone with the proposal checked out."""
    return remote.clone(name, "--branch", branch)


def states(repo, *arguments, status=0):
    return {one["topic"]: one["state"] for one in repo.json("propose", *arguments, status=status)["proposals"]}


def branches(remote):
    return set(remote.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split())
