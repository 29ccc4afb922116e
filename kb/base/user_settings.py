"""The user's own settings. Endpoints and keys come only from here, never from a repository."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from platformdirs import PlatformDirs

from kb.base.errors import KbError, Unreadable
from kb.base.text import decode_text


class UserSettings(Struct, kw_only=True):
    # An OpenAI-compatible server. Without one, vectors come from a local model.
    embedding_url: str | None = None
    # The server's name for its model. For a local one, a Hugging Face name or a folder.
    embedding_model: str | None = None
    # The name of the variable that holds the key. A provider's usual one may be the application's, not meant for kb.
    embedding_key_variable: str = "KB_EMBEDDING_KEY"
    # The folders in which linked repositories are checked out.
    checkouts: tuple[str, ...] = ()
    # Further folders in which to look for a project's chats, beside the tools' own.
    chat_folders: tuple[str, ...] = ()
    # The user's own GitHub Enterprise and GitLab servers. Naming one is what lets kb send it a token.
    github_url: str | None = None
    gitlab_url: str | None = None


def settings_path() -> Path:
    return PlatformDirs("kb", appauthor=False).user_config_path / "config.yaml"


def models_folder() -> Path:
    return PlatformDirs("kb", appauthor=False).user_cache_path / "models"


def load_user_settings() -> UserSettings:
    """`KB_EMBEDDING_URL` and `KB_EMBEDDING_MODEL` win over the file."""
    path = settings_path()
    settings = parse_user_settings(path.read_bytes()) if path.exists() else UserSettings()
    variables = {key: os.environ.get(f"KB_{key.upper()}") for key in ("embedding_url", "embedding_model")}
    return replace(settings, **{key: value for key, value in variables.items() if value})


def parse_user_settings(data: bytes) -> UserSettings:
    # Most users have no such file, and their searches need not load a YAML parser.
    from kb.base.typed import convert
    from kb.base.yaml_reading import read_mapping

    try:
        return convert(*read_mapping(decode_text(data)), UserSettings)
    except Unreadable as error:
        raise KbError(f"{settings_path()}:{error.line}: {error.message}", "Mend the file, or delete it.") from error
