"""Cursor: the editor's databases, the agent's transcripts and the store of the CLI."""

from kb.sources.chats.cursor.cli_store import CLI_STORE
from kb.sources.chats.cursor.composers import COMPOSERS
from kb.sources.chats.cursor.panes import PANES
from kb.sources.chats.cursor.transcripts import PLAIN_TRANSCRIPT, TRANSCRIPT

CURSOR = (COMPOSERS, TRANSCRIPT, CLI_STORE, PLAIN_TRANSCRIPT, PANES)
