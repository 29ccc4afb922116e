"""The knowledge branch as it stands at one moment: its tips, its settings and the code that it describes."""

from functools import cached_property

from kb.base.errors import KbError, Unreadable
from kb.base.patterns import compile_patterns
from kb.base.repository import Repository
from kb.records import layout
from kb.records.parsing import NotKnowledge, parse_settings
from kb.records.types import FORMAT, Settings
from kb.store.names import WORKTREE, Names
from kb.store.objects import NotDownloaded, Objects
from kb.store.snapshot import Shelf, Snapshot

_USUAL_SOURCE_BRANCHES = ("main", "master", "trunk")


class NoKnowledge(KbError):
    """This clone has no knowledge branch."""


class BrokenSettings(KbError):
    def __init__(self, error: Unreadable) -> None:
        super().__init__(
            f"{layout.SETTINGS}:{error.line}: {error.message}",
            f"Mend {WORKTREE}/{layout.SETTINGS} and commit it there. `kb validate` checks it first.",
        )


class Store:
    """A `dry` store writes neither objects nor caches."""

    def __init__(self, repository: Repository, *, dry: bool = False) -> None:
        self.repository = repository
        self.dry = dry
        self.names = Names(repository)
        self.objects = Objects(repository, dry=dry)
        self.shelf = Shelf(repository, self.objects, dry=dry)
        self.refs = repository.refs()
        self._snapshots: dict[str | None, Snapshot] = {None: Snapshot(self.shelf, {})}
        self._forks: dict[tuple[str, ...], list[str]] = {}

    def reload(self) -> None:
        """Looks at the refs again, after a fetch or after somebody else has moved one."""
        # A fetch may have deepened the history.
        self._forks.clear()
        self._take(self.repository.refs())

    def note_move(self, branch: str, commit: str | None) -> None:
        """Takes in kb's own move alone. To see a person's too would let work on an older tip replace their commit."""
        moved = self.refs | {self.names.local_ref(branch): commit}
        self._take({ref: target for ref, target in moved.items() if target})

    def forks(self, tip: str, *others: str) -> list[str]:
        """The newest commits that `tip` shares with the others."""
        if (commits := (tip, *others)) not in self._forks:
            self._forks[commits] = (self.repository.git.ask("merge-base", "--all", *commits) or "").split()
        return self._forks[commits]

    def local(self, branch: str) -> str | None:
        return self._commit_of(self.names.local_ref(branch))

    def remote(self, branch: str) -> str | None:
        return self._commit_of(self.names.remote_ref(branch))

    def snapshot(self, commit: str | None) -> Snapshot:
        if commit and commit not in self._snapshots:
            self._snapshots[commit] = Snapshot(self.shelf, self.objects.files(commit))
        return self._snapshots[commit]

    @cached_property
    def tip(self) -> str | None:
        """The commit that proposals are made against, checked to be kb's.

        Once the remote's copy asks for pull requests, local commits do not count.
        """
        local, remote = self.local(self.names.branch), self.remote(self.names.branch)
        if remote and self.settings_at(remote).review == "pull-request":
            return remote
        tip = self.repository.ahead(local, remote)
        if tip:
            self.settings_at(tip)
        return tip

    @cached_property
    def settings(self) -> Settings:
        return self.settings_at(self.tip) if self.tip else Settings(format=FORMAT)

    @property
    def by_pull_request(self) -> bool:
        return self.settings.review == "pull-request"

    @property
    def reviewed(self) -> str | None:
        """The commit that readers get."""
        return self.remote(self.names.branch) if self.by_pull_request else self.tip

    @property
    def topics(self) -> list[str]:
        prefixes = [ref(self.names.proposal("")) for ref in (self.names.local_ref, self.names.remote_ref)]
        return sorted({ref.removeprefix(prefix) for prefix in prefixes for ref in self.refs if ref.startswith(prefix)})

    @property
    def branches(self) -> list[str]:
        """The knowledge branch, and each proposal that this clone or the remote has."""
        return [self.names.branch, *map(self.names.proposal, self.topics)]

    def require_tip(self) -> str:
        if self.tip:
            return self.tip
        branch, remote = self.names.branch, self.names.remote
        hints = ["Run `kb scan` to find this repository's decisions."]
        if remote:
            fetch = f"git fetch {remote} {branch}:{self.names.remote_ref(branch)}"
            hints.append(f"If your team has the branch, this clone left it out: run `kb init`, or `{fetch}`.")
        raise NoKnowledge(f"There is no `{branch}` branch in this clone.", *hints)

    def settings_at(self, commit: str) -> Settings:
        try:
            blob = self.objects.blob_at(commit, layout.SETTINGS)
            if blob is None:
                raise NotKnowledge(f"it has no {layout.SETTINGS}")
            return parse_settings(self.shelf.read(blob))
        except NotKnowledge as error:
            raise NotKnowledge(
                f"The branch `{self.names.branch}` is not kb's: {error.message}. It was left alone.",
                "Give kb another name with `git config kb.branch NAME`.",
                f"If it was kb's until {layout.SETTINGS} was deleted, revert that commit.",
            ) from error
        except NotDownloaded as error:
            raise KbError(f"This partial clone has not downloaded `{self.names.branch}`.", "Run `kb init`.") from error
        except Unreadable as error:
            raise BrokenSettings(error) from error

    def require_usable(self, settings: Settings) -> None:
        """Checks settings before they are stored."""
        compile_patterns([*settings.include, *settings.exclude])
        branch = settings.source_branch
        if branch and (self.names.is_kbs(branch) or not (self.local(branch) or self.remote(branch))):
            raise KbError(f"`{branch}` is not a branch of code in this clone.")

    @property
    def default_branch(self) -> str | None:
        """The repository's default branch, where something says which that is."""
        remote_head = self.refs.get(self.names.remote_ref("HEAD"), "").removeprefix(self.names.remote_ref(""))
        candidates = (remote_head, self.repository.config.get("init.defaultbranch"), *_USUAL_SOURCE_BRANCHES)
        usable = (name for name in candidates if name and not self.names.is_kbs(name))
        return next((name for name in usable if self.local(name) or self.remote(name)), None)

    @property
    def source_branch(self) -> str | None:
        return self.settings.source_branch or self.default_branch

    @cached_property
    def source_tip(self) -> str | None:
        """The code that scans read. A checkout without branches, as in CI, has only its HEAD."""
        if branch := self.source_branch:
            return self.repository.ahead(self.local(branch), self.remote(branch))
        head = self.repository.commit_of("HEAD")
        return None if head is None or self.objects.blob_at(head, layout.SETTINGS) else head

    def require_source_tip(self) -> str:
        if self.source_tip:
            return self.source_tip
        if self.settings.source_branch:
            raise KbError(
                f"The source branch `{self.settings.source_branch}` is not in this clone.",
                "Fetch it, or name another with `kb config source_branch NAME`.",
            )
        raise KbError(
            "This repository has no commits yet, and kb reads only committed files.", "Commit, and try again."
        )

    def _take(self, refs: dict[str, str]) -> None:
        self.refs = refs
        for name in ("tip", "settings", "source_tip"):
            self.__dict__.pop(name, None)

    def _commit_of(self, ref: str) -> str | None:
        target = self.refs.get(ref)
        return self.refs.get(target) if target and target.startswith("refs/") else target
