"""GitHub Copilot: the chat sessions of VS Code, and the event logs of the CLI and of the extension."""

from kb.sources.chats.copilot.events import EVENTS
from kb.sources.chats.copilot.sessions import CHANGE_LOG, STATE_DATABASE, WHOLE_FILE

COPILOT = (CHANGE_LOG, WHOLE_FILE, STATE_DATABASE, EVENTS)
