"""Where git looks for hooks, and the files that kb keeps there. hooks/pre-commit knows these names too."""

from pathlib import Path

from kb.base.repository import Repository


class Folder:
    def __init__(self, path: Path, repository: Repository, scope: str | None = None) -> None:
        self.path = path
        # Which of git's settings named it: `local`, `global` and so on.
        self.scope = scope
        # Anywhere else it may be tracked, or serve other repositories.
        self.is_private = path.resolve().is_relative_to(repository.common_dir.resolve())
        self.hook = path / "pre-commit"
        # Where the pre-commit framework moves a hook that is in its way, and runs it from.
        self.legacy = path / "pre-commit.legacy"
        self.earlier = path / "pre-commit.before-kb"
        self.framework = path / "pre-commit.framework-before-kb"
        self.mirror = path.parent / f"{path.name}.before-kb"


def folder_in_use(repository: Repository) -> Folder:
    return _configured(repository)[-1]


def private_folders(repository: Repository) -> list[Folder]:
    """Wherever kb may have put its hook, even if core.hooksPath has changed since."""
    hooks = sorted(repository.common_dir.glob("*/pre-commit"))
    found = [Folder(hook.parent, repository) for hook in hooks if not hook.is_symlink()]
    return list({one.path.resolve(): one for one in (*found, *_configured(repository)) if one.is_private}.values())


def _configured(repository: Repository) -> list[Folder]:
    """git's default, and then each setting that overrides it."""
    listed = repository.git.run("config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
    # The last is kb's own, which turns hooks off for the git that it runs.
    words = listed.split("\0")[:-3]
    start = repository.top or repository.git_dir
    named = (Folder(start / path, repository, scope) for scope, path in zip(words[::2], words[1::2], strict=True))
    return [Folder(repository.common_dir / "hooks", repository), *named]
