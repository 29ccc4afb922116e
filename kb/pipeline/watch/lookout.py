"""Keeps the system's watches in step with the folders."""

from pathlib import Path

from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from kb.base.repository import Repository
from kb.pipeline.watch.folders import Watch, watches_for
from kb.pipeline.watch.hints import EVENTS, EVERYTHING, Hints

# watchdog runs a thread for each.
_MOST_WATCHES = 4000


class CannotWatch(Exception):
    """The system has no more watches to give, or has none for this file system."""


class Lookout:
    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._watches: dict[Watch, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def forget(self, changed: set[Path]) -> None:
        """Drops the watches of folders that came, went or moved, for `arrange` to make anew.

        A watch stays with a folder that was replaced, and a recursive one that cannot grow raises no error.
        """
        above = {parent for folder in changed for parent in folder.parents}
        for watch in list(self._watches):
            if not changed.isdisjoint([watch.folder, *watch.folder.parents]) or (
                watch.recursive and watch.folder in above
            ):
                self._observer.unschedule(self._watches.pop(watch))

    def arrange(self, repository: Repository) -> None:
        """What changes meanwhile may go unheard, so look at the disk afterwards."""
        wanted = watches_for(repository)
        if len(wanted) > _MOST_WATCHES:
            raise CannotWatch(f"it would take {len(wanted):,} watches to leave the ignored folders out")
        for watch in self._watches.keys() - wanted:
            self._observer.unschedule(self._watches.pop(watch))
        new = wanted - self._watches.keys()
        for watch in new:
            self._add(watch)
        if new and watches_for(repository) != wanted:
            self._hints.add(EVERYTHING)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def _add(self, watch: Watch) -> None:
        try:
            self._watches[watch] = self._observer.schedule(
                self._hints, str(watch.folder), recursive=watch.recursive, event_filter=EVENTS
            )
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            # There is nothing in it that kb could read.
            pass
        except (OSError, RuntimeError) as error:
            raise CannotWatch(getattr(error, "strerror", None) or str(error)) from error
