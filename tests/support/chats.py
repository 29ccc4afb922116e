"""Writes sessions into a scratch home folder, line by line, as the coding agents do."""

import copy
import datetime
import json
import re
import uuid
from pathlib import Path

from kb.sources.chats.reading import open_chats, read_turns

START = datetime.datetime(2026, 3, 2, 9, 0, tzinfo=datetime.UTC)


def turns_of(path, problems=None):
    (chat,) = open_chats(path)
    return list(read_turns(chat, [] if problems is None else problems))


def said(path):
    """Each turn's role and text."""
    return [(turn.role, turn.text) for turn in turns_of(path)]


class _Log:
    def __init__(self, path, cwd, id, start):
        self.path, self.cwd, self.id, self.time = path, str(cwd), id, start
        self._count = 0
        path.parent.mkdir(parents=True, exist_ok=True)

    def wait(self, minutes):
        self.time += datetime.timedelta(minutes=minutes)

    def append(self, record):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")

    def records(self):
        return [json.loads(line) for line in self.path.read_bytes().splitlines()]

    def _new_id(self):
        self._count += 1
        return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.id} {self._count}"))

    def _tick(self):
        self.time += datetime.timedelta(seconds=2)
        return f"{self.time:%Y-%m-%dT%H:%M:%S}.000Z"


def _options(options):
    """Each is a label, or a label and its description. A dict does as well."""
    pairs = options.items() if isinstance(options, dict) else options
    pairs = [(pair, "") if isinstance(pair, str) else pair for pair in pairs]
    return [{"label": label, "description": description} for label, description in pairs]


class ClaudeSession(_Log):
    """Each method that writes returns its line's uuid."""

    def __init__(self, home, cwd, id="5b1f0c1e-7a52-4c7e-9d0a-3e6f2b8c4d11", start=START):
        slug = re.sub(r"[^A-Za-z0-9-]", "-", str(cwd))
        super().__init__(Path(home, ".claude", "projects", slug, f"{id}.jsonl"), cwd, id, start)
        self.leaf = None
        self.marks = {"isSidechain": False}
        self.append({"type": "permission-mode", "permissionMode": "default", "sessionId": id})

    def line(self, type, **fields):
        record = {
            "parentUuid": self.leaf,
            **self.marks,
            "type": type,
            "uuid": self._new_id(),
            "timestamp": self._tick(),
            "userType": "external",
            "cwd": self.cwd,
            "sessionId": self.id,
            "version": "2.1.199",
            "gitBranch": "main",
            **fields,
        }
        self.append(record)
        self.leaf = record["uuid"]
        return self.leaf

    def user(self, content, **fields):
        return self.line("user", message={"role": "user", "content": content}, **fields)

    def human(self, text):
        return self.user(text, origin={"kind": "human"}, promptSource="typed")

    def queued(self, text, mode="prompt"):
        self.append({"type": "queue-operation", "operation": "enqueue", "sessionId": self.id, "content": text})
        return self.line("attachment", attachment={"type": "queued_command", "prompt": text, "commandMode": mode})

    def injected(self, text):
        return self.user([{"type": "text", "text": text}], isMeta=True)

    def assistant(self, text):
        return self._reply({"type": "text", "text": text})

    def call(self, name, input):
        """Returns the call's id, for `result`."""
        call = f"toolu_{self._new_id()[:8]}"
        self._reply({"type": "tool_use", "id": call, "name": name, "input": input})
        return call

    def result(self, call, text, details=None, is_error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": is_error}
        return self.user([block], toolUseResult=details or text, **fields)

    def tool(self, name, input, result):
        return self.result(self.call(name, input), result)

    def asked(self, question, options, chosen, topic="Choice"):
        """`chosen` is a label, a list of them, or words of the person's own."""
        several = not isinstance(chosen, str)
        answer = ", ".join(chosen) if several else chosen
        questions = [{"question": question, "header": topic, "options": _options(options), "multiSelect": several}]
        text = f'User has answered your questions: "{question}"="{answer}". You can now continue.'
        call = self.call("AskUserQuestion", {"questions": questions})
        return self.result(call, text, {"questions": questions, "answers": {question: answer}})

    def plan(self, text, approved=True):
        call = self.call("ExitPlanMode", {"plan": text})
        if approved:
            return self.result(call, f"User has approved your plan.\n\n## Approved Plan:\n{text}", {"plan": text})
        return self.result(call, "The user doesn't want to proceed with this tool use.", is_error=True)

    def compact(self, summary):
        self.line("system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=self.leaf)
        return self.user(summary, isCompactSummary=True)

    def rewind(self, to):
        """Undoes the prompt whose uuid is `to`, and all that followed it."""
        self.leaf = next(record["parentUuid"] for record in self.records() if record.get("uuid") == to)

    def fork(self, id):
        fork = copy.copy(self)
        fork.id, fork.path = id, self.path.with_name(f"{id}.jsonl")
        for record in self.records():
            fork.append({**record, "sessionId": id})
        return fork

    def subagent(self, name):
        agent = copy.copy(self)
        agent.path = self.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
        agent.path.parent.mkdir(parents=True, exist_ok=True)
        agent.leaf, agent.marks = None, {"isSidechain": True, "agentId": name}
        agent._new_id = self._new_id
        return agent

    def _reply(self, block):
        return self.line("assistant", message={"role": "assistant", "model": "claude-opus-4-6", "content": [block]})


class CodexThread(_Log):
    """`form` is the generation: `bare`, `unnumbered` (legacy, before turns had ids), `legacy` or `paginated`."""

    def __init__(self, home, cwd, form="legacy", start=START, id=None, rollout="", first_ordinal=0, **header):
        self.home, self.form, self.ordinal = home, form, first_ordinal
        id = id or _timed_id(start)
        name = f"rollout-{start:%Y-%m-%dT%H-%M-%S}-{id}{rollout and '_'}{rollout}.jsonl"
        super().__init__(Path(home, ".codex", "sessions", f"{start:%Y/%m/%d}", name), cwd, id, start)
        header = {"id": id, "timestamp": start.isoformat(), **header}
        if form == "bare":
            self.append({**header, "instructions": None})
            self.append({"record_type": "state"})
        else:
            mode = {"history_mode": form} if form == "paginated" else {}
            self.line("session_meta", {"cwd": self.cwd, "source": "cli", **mode, **header})
        if not header.keys() & {"forked_from_id", "history_base"}:
            self.injected(f"<environment_context>\n  <cwd>{cwd}</cwd>\n</environment_context>")

    def line(self, type, payload):
        if self.form != "bare":
            ordinal = {"ordinal": self.ordinal} if self.form == "paginated" else {}
            self.append({"timestamp": self._tick(), **ordinal, "type": type, "payload": payload})
            self.ordinal += 1
        elif type == "response_item":
            self.append(payload)

    def event(self, type, **fields):
        self.line("event_msg", {"type": type, **fields})

    def item(self, type, **fields):
        self.line("response_item", {"type": type, **fields})

    def injected(self, text, role="user", **fields):
        self.item("message", role=role, content=[{"type": "input_text", "text": text}], **fields)

    def human(self, text):
        if self.form != "unnumbered":
            self.event("task_started", turn_id=_timed_id(self.time))
        self.injected(text)
        self._shown("user_message", "UserMessage", "text", text)

    def assistant(self, text):
        self._shown("agent_message", "AgentMessage", "Text", text)
        self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])

    def tool(self, name, input, result, **fields):
        call = f"call_{self._new_id()[:8]}"
        if isinstance(input, str):
            self.item("custom_tool_call", name=name, input=input, call_id=call)
            self.item("custom_tool_call_output", call_id=call, output=result)
        else:
            self.item("function_call", name=name, arguments=json.dumps(input), call_id=call, **fields)
            self.item("function_call_output", call_id=call, output=result)

    def asked(self, question, options, answers, topic="Choice"):
        asked = {"id": "choice", "header": topic, "question": question, "options": _options(options)}
        result = json.dumps({"answers": {"choice": {"answers": answers}}})
        self.tool("request_user_input", {"questions": [asked]}, result)

    def propose(self, plan):
        self.event("item_completed", item={"type": "Plan", "text": plan})
        text = f"<proposed_plan>\n{plan}\n</proposed_plan>"
        self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])

    def fork(self, **header):
        """Copies the history, with new times."""
        self.wait(60)
        fork = CodexThread(self.home, self.cwd, self.form, self.time, forked_from_id=self.id, **header)
        for record in self.records():
            fork.line(record["type"], record["payload"])
        return fork

    def revert(self, ordinal):
        """Goes on in a new file, which points at this one's lines before `ordinal`."""
        self.wait(5)
        base = {"thread_id": self.path.stem[-36:], "end_ordinal_exclusive": ordinal}
        rollout = _timed_id(self.time)
        return CodexThread(self.home, self.cwd, self.form, self.time, self.id, rollout, ordinal, history_base=base)

    def _shown(self, event, item, part, text):
        if self.form == "paginated":
            self.event("item_completed", item={"type": item, "content": [{"type": part, "text": text}]})
        else:
            self.event(event, message=text)


def _timed_id(time):
    milliseconds = f"{int(time.timestamp() * 1000):012x}"
    return f"{milliseconds[:8]}-{milliseconds[8:]}-7000-8000-{milliseconds}"
