"""Writes sessions into a scratch home folder, line by line, as the coding agents do."""

import copy
import datetime
import json
import re
import uuid
from pathlib import Path

START = datetime.datetime(2026, 3, 2, 9, 0, tzinfo=datetime.UTC)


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
