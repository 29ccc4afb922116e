"""The user's own settings. Endpoints and keys come only from here, never from a repository."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from platformdirs import PlatformDirs

from kb.base.errors import KbError, Unreadable
from kb.base.limits import MAX_RECORD_BYTES, read_up_to
from kb.base.text import decode_text

_PROVIDERS = ("openai", "anthropic", "ollama")
_VARIABLES = ("embedding_url", "embedding_model", "model", "model_url", "model_provider")

_Dollars = Annotated[float, Meta(ge=0, le=1_000_000)]


class UserSettings(Struct, kw_only=True):
    # An OpenAI-compatible server. Without one, vectors come from a local model.
    embedding_url: str | None = None
    # The server's name for its model. For a local one, a Hugging Face name or a folder.
    embedding_model: str | None = None
    # The name of the variable that holds the key. A provider's usual one may be the application's, not meant for kb.
    embedding_key_variable: str = "KB_EMBEDDING_KEY"
    # The user's own list of repositories. Each is a path or a URL, after NAME= if it is given one.
    projects: tuple[str, ...] = ()
    # Further folders in which to look for a project's chats, beside the tools' own.
    chat_folders: tuple[str, ...] = ()
    # The user's own GitHub Enterprise and GitLab servers. Naming one is what lets kb send it a token.
    github_url: str | None = None
    gitlab_url: str | None = None
    # Where `kb export` sends a spec. A variable such as `KB_JIRA_URL` wins over each.
    linear_url: str = "https://api.linear.app"
    linear_team: str | None = None
    jira_url: str | None = None
    jira_email: str | None = None
    jira_project: str | None = None
    jira_issue_type: str = "Task"
    notion_url: str = "https://api.notion.com"
    notion_parent: str | None = None
    # The MediaWiki API that `kb enrich --lookup` asks.
    lookup_url: str = "https://en.wikipedia.org/w/api.php"
    # The chat model. Without one, kb calls none.
    model: str | None = None
    model_provider: Literal["openai", "anthropic", "ollama"] = "openai"
    model_url: str | None = None
    model_key_variable: str = "KB_MODEL_KEY"
    # In tokens. Without it, the size that is listed for the model, or else a modest one.
    model_context: Annotated[int, Meta(ge=1024)] | None = None
    # Room for a model to think in, on top of each agent's limit for its reply. Without it, one that reasons gets some.
    model_reasoning_tokens: Annotated[int, Meta(ge=0)] | None = None
    # Without it, one request at a time to a server on this machine, and a few to any other.
    model_concurrency: Annotated[int, Meta(ge=1, le=64)] | None = None
    model_timeout: Annotated[float, Meta(gt=0, le=86_400)] = 300.0
    # Each is AGENT=MODEL.
    agent_models: tuple[str, ...] = ()
    # Each is MODEL=INPUT/OUTPUT, in US dollars for a million tokens.
    model_prices: tuple[str, ...] = ()
    max_cost_per_run: _Dollars = 2.0
    max_cost_per_day: _Dollars = 10.0
    # These two hold for models whose price is unknown.
    max_tokens_per_run: Annotated[int, Meta(ge=0)] = 2_000_000
    max_tokens_per_day: Annotated[int, Meta(ge=0)] = 10_000_000
    spending_warning_percent: Annotated[int, Meta(ge=0, le=100)] = 80


def settings_path() -> Path:
    return PlatformDirs("kb", appauthor=False).user_config_path / "config.yaml"


def cache_folder() -> Path:
    return PlatformDirs("kb", appauthor=False).user_cache_path


def models_folder() -> Path:
    return cache_folder() / "models"


def audit_path() -> Path:
    return PlatformDirs("kb", appauthor=False).user_state_path / "runs.sqlite"


def load_user_settings() -> UserSettings:
    """Variables such as `KB_MODEL` and `KB_EMBEDDING_URL` win over the file."""
    path = settings_path()
    settings = parse_user_settings(read_up_to(path, MAX_RECORD_BYTES)) if path.exists() else UserSettings()
    variables = {key: os.environ.get(f"KB_{key.upper()}") for key in _VARIABLES}
    if (provider := variables["model_provider"]) and provider not in _PROVIDERS:
        raise KbError(f"KB_MODEL_PROVIDER is {provider!r}, but must be one of: {', '.join(_PROVIDERS)}.")
    return replace(settings, **{key: value for key, value in variables.items() if value})


def parse_user_settings(data: bytes) -> UserSettings:
    # Most users have no such file, and their searches need not load a YAML parser.
    from kb.base.typed import convert
    from kb.base.yaml_reading import read_mapping

    if len(data) > MAX_RECORD_BYTES:
        raise KbError(f"{settings_path()} is larger than {MAX_RECORD_BYTES // 1024:,} KiB.", "Mend it, or delete it.")
    try:
        return convert(*read_mapping(decode_text(data)), UserSettings)
    except Unreadable as error:
        raise KbError(f"{settings_path()}:{error.line}: {error.message}", "Mend the file, or delete it.") from error


def agent_models(settings: UserSettings) -> dict[str, str]:
    found = _pairs(settings.agent_models, r"([\w-]+)=(\S+)", "agent_models", "AGENT=MODEL")
    return {pair[1]: pair[2] for pair in found}


def model_prices(settings: UserSettings) -> dict[str, tuple[float, float]]:
    found = _pairs(settings.model_prices, r"(\S+)=(\d*\.?\d+)/(\d*\.?\d+)", "model_prices", "MODEL=INPUT/OUTPUT")
    return {pair[1]: (float(pair[2]), float(pair[3])) for pair in found}


def check_model_url(url: str) -> str:
    # It is shown in errors and in the audit, so it may hold no password or query.
    found = re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?(?:/[^\s?#]*)?", url)
    if not found or int(found[1] or 0) > 65_535:
        raise KbError("model_url must be like https://HOST/v1, with no user name, password or query.")
    return url.rstrip("/")


def check_key_variable(name: str) -> str:
    # It is shown in errors and in the audit too, and a key is easily pasted here by mistake.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise KbError("model_key_variable takes the name of a variable, such as OPENAI_API_KEY, and not the key.")
    return name


def checked_value(key: str, value: object) -> object:
    """A setting's value as its type, from what the user typed."""
    from kb.base.typed import convert

    settings = convert({key: value}, {}, UserSettings)
    if settings.model_url is not None:
        check_model_url(settings.model_url)
    check_key_variable(settings.model_key_variable)
    agent_models(settings)
    model_prices(settings)
    checked = getattr(settings, key)
    return list(checked) if isinstance(checked, tuple) else checked


def _pairs(items: tuple[str, ...], pattern: str, key: str, form: str) -> list[re.Match[str]]:
    pairs = []
    for item in items:
        if not (found := re.fullmatch(pattern, item)):
            raise KbError(f"{key} has {item!r}, but each must be written as {form}.")
        pairs.append(found)
    return pairs
