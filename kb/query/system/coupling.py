"""The files that git's history shows to change together with a given one."""

from collections import Counter
from typing import NamedTuple

from kb.base.repository import Repository
from kb.store.history import read_log

_COMMITS_READ = 300
# A larger commit is a rename or a reformatting, and couples nothing.
_LARGEST_COMMIT = 30
_FEWEST_TOGETHER = 2
_LEAST_SHARE = 0.2
_MOST_FILES = 10


class Coupled(NamedTuple):
    path: str
    together: int
    # How many commits of the given file were looked at.
    of: int


def coupled_files(repository: Repository, path: str, commit: str | None = None) -> list[Coupled]:
    """Among the files of `commit`, or else of the working tree."""
    if (tip := commit or repository.commit_of("HEAD")) is None:
        return []
    options = ("--no-merges", "--no-renames", "--full-diff", f"--max-count={_COMMITS_READ}", "--name-only")
    commits = [paths for _, paths in read_log(repository.git, "%H", *options, tip, "--", f":(top,literal){path}")]
    commits = [paths for paths in commits if len(paths) <= _LARGEST_COMMIT]
    counts = Counter(other for paths in commits for other in paths if not f"{other}/".startswith(f"{path}/"))
    least = max(_FEWEST_TOGETHER, _LEAST_SHARE * len(commits))
    frequent = sorted((other for other in counts if counts[other] >= least), key=lambda other: (-counts[other], other))
    present = _present(repository, frequent, commit)
    return [Coupled(other, counts[other], len(commits)) for other in present[:_MOST_FILES]]


def _present(repository: Repository, paths: list[str], commit: str | None) -> list[str]:
    if commit and paths:
        files = repository.files_in(commit)
        return [path for path in paths if path in files]
    return [path for path in paths if repository.top and (repository.top / path).exists()]
