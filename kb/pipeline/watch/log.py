"""What the watcher has to say."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from kb.base.text import counted

WARNING = "warning"
_WARNINGS_AT_ONCE = 10


class Line(NamedTuple):
    event: str
    message: str
    facts: dict[str, Any]


class Log:
    """Any thread may write to it."""

    def __init__(self, show: Callable[[Line], None]) -> None:
        self._show = show
        self._lock = threading.Lock()
        self._standing: dict[str, set[str]] = {}
        self._has_named_the_model = False

    def say(self, event: str, message: str, **facts: Any) -> None:
        with self._lock:
            self._show(Line(event, message, facts))

    def warn(self, topic: str, warnings: Iterable[object]) -> None:
        """`warnings` is all that is wrong with the topic now. Each is said once, until it has gone away."""
        current = list(dict.fromkeys(map(str, warnings)))
        new = [warning for warning in current if warning not in self._standing.get(topic, ())]
        self._standing[topic] = set(current)
        for warning in new[:_WARNINGS_AT_ONCE]:
            self.say(WARNING, warning)
        if rest := new[_WARNINGS_AT_ONCE:]:
            self.say(WARNING, f"And {counted(len(rest), 'more warning')}.", warnings=rest)

    def vectors(self, report: dict[str, Any]) -> None:
        """Takes a report of the `VectorFiller`."""
        if "downloading" in report:
            if not self._has_named_the_model:
                self.say("download", f"Fetching the model {report['downloading']}, once.")
            self._has_named_the_model = True
            return
        self.warn("vectors", filter(None, [report.get("failure")]))
        if report.get("records") or report.get("words"):
            amounts = f"{counted(report['records'], 'record')} and {counted(report['words'], 'word')} of code"
            self.say("vectors", f"Embedded {amounts}.", **report)
