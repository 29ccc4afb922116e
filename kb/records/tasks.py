"""The tasks of a spec. They stand in its `## Tasks` section, as one fenced block of YAML."""

from typing import Annotated

from msgspec import Meta, Struct

from kb.records.types import Id

TASKS = "## Tasks"


class Task(Struct, kw_only=True, frozen=True, omit_defaults=True):
    id: Annotated[Id, Meta(description="Unique in its spec. A ticket goes by it, so it must not change.")]
    title: Annotated[str, Meta(min_length=1)]
    track: Annotated[str, Meta(description="Tasks of different tracks can be worked on side by side.")] = ""
    service: str = ""
    description: str = ""
    depends_on: tuple[Id, ...] = ()
    files: tuple[str, ...] = ()
    signatures: tuple[str, ...] = ()
    call_paths: tuple[str, ...] = ()
    effects: Annotated[tuple[str, ...], Meta(description="What it means for other services.")] = ()
    acceptance: tuple[str, ...] = ()
    decisions: Annotated[tuple[Id, ...], Meta(description="The records that bind it.")] = ()


class Plan(Struct, kw_only=True):
    tasks: tuple[Task, ...]
