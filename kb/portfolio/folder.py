"""Where the personal layer lives. No repository is ever written to."""

from contextlib import AbstractContextManager
from pathlib import Path

from platformdirs import PlatformDirs

from kb.base.locks import taking_turns
from kb.base.user_settings import cache_folder


def portfolio_folder() -> Path:
    return PlatformDirs("kb", appauthor=False).user_data_path / "portfolio"


def portfolio_cache() -> Path:
    return cache_folder() / "portfolio"


def writing() -> AbstractContextManager[None]:
    return taking_turns(portfolio_folder() / ".lock")
