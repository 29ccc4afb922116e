"""One conversation in each layout."""

import json

from kb.sources.chats.archives import zstd
from tests.support import editor_chats as editors
from tests.support.chats import ClaudeSession, CodexThread

ASKED = "Which store should hold the orders?"
OFFER = "Two options:\n\n1. **Postgres** (recommended): it has joins.\n2. **Mongo**: no schema.\n\nWhich do you want?"
CHOSEN = "Let's use Postgres instead of Mongo, because refunds need transactions."
PLAN = (
    "# Move orders\n\n## Context\n\nRefunds fail.\n\n## Decision\n\nUse Postgres rather than Mongo.\n\n- Add `db.py`\n"
)


def write_chats(home, project):
    """The paths of the files."""
    return [*_claude_code(home, project), *_codex(home, project), *_copilot(home, project), *_cursor(home, project)]


def _talk(log):
    first = log.human(ASKED)
    log.assistant(OFFER)
    log.human(CHOSEN)
    log.tool("Bash", {"command": "ls"}, "db.py")
    log.asked(ASKED, {"Postgres": "Joins", "Mongo": "No schema"}, ["Postgres"])
    return first


def _claude_code(home, project):
    session = ClaudeSession(home, project)
    _talk(session)
    session.rewind(session.human("Never mind."))
    session.plan(PLAN)
    session.compact("Orders move.")
    session.queued(CHOSEN)
    return [session.path]


def _codex(home, project):
    paths = []
    for number, form in enumerate(["bare", "unnumbered", "legacy", "paginated"]):
        thread = CodexThread(home, project, form, id=f"0198c0de-0000-7000-8000-{number:012}")
        _talk(thread)
        thread.propose(PLAN)
        thread.human("Implement the plan.")
        thread.event("thread_rolled_back", num_turns=1)
        paths.append(thread.path)
    reverted = thread.revert(8)
    reverted.human(CHOSEN)
    packed = paths[2].with_suffix(".jsonl.zst")
    packed.write_bytes(zstd.compress(paths[2].read_bytes()))
    return [*paths, reverted.path, packed]


def _copilot(home, project):
    storage = editors.workspace(home / ".config" / "Code" / "User", project)
    tool = {"kind": "toolInvocationSerialized", "toolId": "run", "toolCallId": "1", "invocationMessage": "Ran ls"}
    requests = [editors.request(ASKED, OFFER, tool), editors.request(CHOSEN, "Done.")]
    changes = [
        editors.snapshot(requests[0]),
        editors.push(["requests"], requests[1], i=1),
        {"kind": 1, "k": ["requests", 0, "response", 0, "value"], "v": OFFER},
        {"kind": 3, "k": ["requests", 1, "timestamp"]},
    ]
    events = [
        editors.event("user.message", content=ASKED),
        *editors.tool_events("ask_user", {"question": ASKED, "choices": ["Postgres", "Mongo"]}, "User selected: Mongo"),
        *editors.tool_events("exit_plan_mode", {"summary": PLAN}, "Plan approved!"),
        editors.event("assistant.message", content=OFFER),
        editors.event("user.message", content=CHOSEN),
    ]
    return [
        editors.write_session(storage / "chatSessions" / "whole.json", *requests),
        editors.write_lines(storage / "chatSessions" / "changes.jsonl", changes),
        editors.store_values(storage / "state.vscdb", {"interactive.sessions": [editors.session(*requests)]}),
        editors.cli_log(home, project, *events),
    ]


def _cursor(home, project):
    user = home / ".config" / "Cursor" / "User"
    options = [{"id": "a", "label": "Postgres"}, {"id": "b", "label": "Mongo"}]
    question = {"questions": [{"id": "q", "prompt": ASKED, "options": options}]}
    answer = {"answers": [{"questionId": "q", "selectedOptionIds": ["a"]}]}
    bubbles = [editors.bubble(1, ASKED), editors.bubble(2, OFFER), editors.bubble(1, CHOSEN)]
    bubbles += [editors.tool_bubble("ask_question", question, answer)]
    bubbles += [editors.tool_bubble("create_plan", {"plan": PLAN}, {}), editors.bubble(1, editors.BUILD)]
    lines = [editors.query(ASKED), editors.line("assistant", OFFER, editors.use("AskQuestion", **question))]
    call = {"type": "tool-call", "toolCallId": "1", "toolName": "AskQuestion", "args": question}
    result = {"type": "tool-result", "toolCallId": "1", "toolName": "AskQuestion", "result": json.dumps(answer)}
    messages = [{"role": "user", "content": f"<user_query>\n{CHOSEN}\n</user_query>"}]
    messages += [{"role": "assistant", "content": [call]}, {"role": "tool", "content": [result]}]
    pane = {"tabId": "t", "bubbles": [{"type": "user", "text": CHOSEN}, {"type": "ai", "rawText": OFFER}]}
    plain = f"user:\n<user_query>\n{CHOSEN}\n</user_query>\n\nassistant:\n{OFFER}\n[Tool call] Read\n  path: db.py\n"
    panes = {"workbench.panel.aichat.view.aichat.chatdata": {"tabs": [pane]}}
    return [
        editors.composer(user / "globalStorage" / "state.vscdb", *bubbles, folder=project),
        editors.transcript(home, project, *lines, editors.query(CHOSEN)),
        editors.cli_store(home, project, messages, live=[0, 1, 2]),
        editors.write(editors.transcripts_of(home / ".cursor", project) / "plain.txt", plain),
        editors.store_values(editors.workspace(user, project) / "state.vscdb", panes),
    ]
