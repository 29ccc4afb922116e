"""Finds the prefix that a route gets from the groups and mounts of its own file."""

from collections.abc import Collection, Iterator

from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import items_of, text_of

_OPTIONS = ("prefix", "url_prefix")


class Prefixes:
    """A call in `groups` gives a prefix to its result and its block. One in `mounts` gives it to its last argument."""

    def __init__(self, source: Source, groups: Collection[str], mounts: Collection[str] = ()) -> None:
        self._source = source
        self._groups = groups
        self._mounts = mounts
        self._mount_of: dict[Call | str, Call] = {}
        for call in source.calls:
            if call.name in mounts:
                for mounted in self._mounted_by(call):
                    self._mount_of.setdefault(mounted, call)

    def of(self, call: Call) -> list[str]:
        return [prefix for step in reversed(self.steps(call)) if (prefix := self.given_by(step))]

    def steps(self, call: Call) -> list[Call]:
        """The calls that may add to the prefix, innermost first."""
        steps: list[Call] = []
        seen = set()
        current: Call | None = call
        while current and current not in seen:
            seen.add(current)
            makers = self._source.chain(current)[1:]
            # A mount returns the router that it was called on, so further along a chain it adds nothing.
            steps += [current, *(maker for maker in makers if maker.name in self._groups)]
            current = self._around([current, *makers])
        return steps[1:]

    def given_by(self, call: Call) -> str | None:
        if call.name not in self._groups and call.name not in self._mounts:
            return None
        return text_of(self._source, call.option(*_OPTIONS) or call.first)

    def _around(self, chain: list[Call]) -> Call | None:
        mount = next((self._mount_of[call] for call in chain if call in self._mount_of), None)
        return mount or chain[-1].within or self._mount_of.get(chain[-1].function)

    def _mounted_by(self, mount: Call) -> Iterator[Call | str]:
        """The call that made a router, each call in a list of routes, or the name of a function that declares some."""
        for argument in mount.arguments:
            yield from filter(None, map(self._source.call_at, items_of(self._source, argument)))
            given = self._source.call_at(argument)
            variable = given.receiver if given and given.receiver else argument
            if maker := self._source.call_at(self._source.value_of(variable)):
                yield maker
            yield given.name if given else written(argument)
