"""Makes the prose and code of a chat fit to leave the machine: no credentials, home folders or e-mail addresses."""

import re
from collections.abc import Sequence

from kb.base.private_paths import PrivatePaths
from kb.base.prose_secrets import hide_named_secrets
from kb.base.redaction import MASK
from kb.base.secret_tokens import hide_tokens

# Not the login of a git remote, a package with its version, or an image for dense screens.
_EMAIL = re.compile(
    r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}(?:(?:@|%40)(?!\dx\.)(?:[\w-]{1,63}+\.){1,8}[A-Za-z]{2,24}+)(?![\w(-])"
)
_MOST_PASSES = 8


class Redactor:
    """Holds no state that changes, so threads can share one."""

    def __init__(self, project_folders: Sequence[str] = ()) -> None:
        self._paths = PrivatePaths(project_folders)

    def redact(self, text: str) -> str:
        # Hiding one thing can lay another bare, and a text that is redacted twice must not change.
        for _ in range(_MOST_PASSES):
            before, text = text, self._once(text)
            if text == before:
                break
        return text

    def _once(self, text: str) -> str:
        text = self._paths.shorten(hide_tokens(hide_named_secrets(text)))
        return _EMAIL.sub(MASK, text) if "@" in text or "%40" in text else text
