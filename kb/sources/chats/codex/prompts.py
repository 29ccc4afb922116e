"""Tells what a person typed from all else that Codex files under the `user` role."""

import re

from kb.sources.chats.codex.entries import PROMPT_EVENTS, Entry

_KNOWN = re.compile(
    r"<(?:environment_context|user_(?:instructions|action|shell_command)|skill|turn_aborted|subagent_notification"
    r"|recommended_plugins|heartbeat|goal_context|codex_\w+)[ >]|# AGENTS\.md instructions"
)
_WRAPPED = re.compile(r"<(\w+)[ >].*</\1>", re.DOTALL)
_IMAGE_MARK = re.compile(r"</?image\b[^>]*>")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)


def divide(entry: Entry) -> tuple[list[str], str]:
    """The injected texts of a prompt or of a `user` item, and what is left."""
    injected, typed = [], []
    for text in map(str.strip, entry.texts):
        # An event holds what the person sent, so there a tag that kb does not know is theirs.
        if _KNOWN.match(text) or (entry.kind not in PROMPT_EVENTS and _WRAPPED.fullmatch(text)):
            injected.append(text)
        elif text.startswith(("#", "<")) and (request := _REQUEST.search(text)):
            context, own = text[: request.start()].strip(), text[request.end() :].strip()
            # Comments on a diff can be sent with no request, and are then all that the person said.
            injected += [context] if own and context else []
            typed.append(own or context)
        elif not _IMAGE_MARK.fullmatch(text):
            typed.append(text)
    return injected, "\n\n".join(typed)
