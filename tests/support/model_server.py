"""A stand-in for a chat model's server, on loopback. It speaks OpenAI's, Anthropic's and Ollama's protocols.

    with ModelServer(lambda agent, text: {"decisions": []}) as server:
        server.configure()

The callable returns a dict or a Struct to answer in JSON, text to answer with just that, or a `Reply`. A request that
does not have its provider's published shape, or an error in the callable, fails the test when the server stops.
"""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec

from kb.base.user_settings import settings_path
from kb.base.yaml_reading import read_mapping
from kb.base.yaml_writing import write_mapping
from tests.support import model_shapes as shapes

_PROTOCOLS = {
    "/v1/chat/completions": (shapes.check_openai, shapes.openai_reply),
    "/v1/messages": (shapes.check_anthropic, shapes.anthropic_reply),
    "/api/chat": (shapes.check_ollama, shapes.ollama_reply),
}


@dataclass(frozen=True)
class Reply:
    content: object = ""
    ending: str = "stop"
    # With any other status, or with `raw`, the content is the whole body.
    status: int = 200
    raw: bool = False
    headers: dict = field(default_factory=dict)
    seconds: float = 0
    counts_tokens: bool = True
    thoughts: str = ""
    # How many blank lines come before the body, a hundredth of a second apart, as from a gateway that is waiting.
    blank_lines: int = 0
    hangs_up: bool = False


EMPTY = Reply("")
CUT_OFF = Reply('{"items": [{"title": "Use', ending="length")
PROSE = Reply("Sure! I found nothing of note in this text.")
REFUSAL = Reply("I cannot help with that.", ending="refusal")


def error(status, message="It went wrong.", retry_after=0):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Reply({"error": {"message": message}}, status=status, headers=headers)


RATE_LIMITED = error(429, "Rate limit reached.")
SERVER_ERROR = error(500)


def slow(content, seconds):
    return Reply(content, seconds=seconds)


def in_turn(*replies):
    """A callable that gives these one after another, and then the last one again."""
    waiting = list(replies)
    return lambda agent, text: waiting.pop(0) if len(waiting) > 1 else waiting[0]


@dataclass(frozen=True)
class Request:
    agent: str
    text: str
    path: str
    headers: dict
    body: dict
    time: float


class ModelServer(ThreadingHTTPServer):
    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = answer
        # Fields of a request, or types of `response_format`, that this server does not support.
        self.unsupported = set()
        self.requests = []
        self.mistakes = []
        self.most_at_once = 0
        self.at_once = 0
        self.lock = threading.Lock()
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.002}, daemon=True).start()

    def configure(self, provider="openai", **settings):
        """Makes this kb's model, in the settings of the test's scratch home."""
        return self.set(**{"model": "test-model", "model_provider": provider, "model_url": self.url, **settings})

    def set(self, **settings):
        """Changes only these of the user's settings."""
        path = settings_path()
        present = read_mapping(path.read_text())[0] if path.exists() else {}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(write_mapping({**present, **settings}))
        return self

    def texts(self, agent=None):
        return [request.text for request in self.requests if agent in (None, request.agent)]

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()
        if self.mistakes:
            raise self.mistakes[0]

    def __exit__(self, *exception):
        self.stop()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        with server.lock:
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        try:
            reply, body = self._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        except Exception as mistake:  # noqa: BLE001
            server.mistakes.append(mistake)
            reply, body = Reply(status=400), repr(mistake)
        server.stopping.wait(reply.seconds)
        with server.lock:
            server.at_once -= 1
        # The client may have given up.
        with contextlib.suppress(ConnectionError):
            if not reply.hangs_up:
                self._send(reply, body.encode())

    def _answer(self, body):
        check, shaped = _PROTOCOLS[self.path]
        headers = {name.lower(): value for name, value in self.headers.items()}
        assert headers["content-type"] == "application/json"
        with self.server.lock:
            check(body, headers)
        system = body.get("system") or body["messages"][0]["content"]
        agent = json.loads(system.rpartition("\n")[2])["title"]
        text = next(message["content"] for message in body["messages"] if message["role"] == "user")
        self.server.requests.append(Request(agent, text, self.path, headers, body, time.monotonic()))
        if unsupported := sorted(self.server.unsupported & {*body, body.get("response_format", {}).get("type")}):
            reply = error(400, f"Unsupported parameter: '{unsupported[0]}'.")
        else:
            reply = self.server.answer(agent, text)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        content = reply.content if isinstance(reply.content, str) else msgspec.json.encode(reply.content).decode()
        if reply.raw or reply.status != 200:
            return reply, content
        tokens = (len(system + text) // 4, len(reply.thoughts + content) // 4) if reply.counts_tokens else None
        return reply, json.dumps(shaped(body["model"], content, reply.ending, tokens, reply.thoughts))

    def _send(self, reply, data):
        self.send_response(reply.status)
        length = reply.blank_lines + len(data)
        for name, value in {"Content-Type": "application/json", "Content-Length": length, **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for _ in range(reply.blank_lines):
            self.wfile.write(b"\n")
            self.server.stopping.wait(0.01)
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
