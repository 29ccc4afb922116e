"""A stand-in for an OpenAI-compatible server, on loopback.

It holds each request to the request type that the `openai` package generates from OpenAI's published spec, and to the
limits that the spec states in words.
"""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from openai.types import CreateEmbeddingResponse, EmbeddingCreateParams
from pydantic import TypeAdapter

_REQUEST = TypeAdapter(EmbeddingCreateParams)
_MOST_INPUTS = 2048
_MOST_TOKENS = 8192


class EmbeddingServer(ThreadingHTTPServer):
    """Its vectors count words, in an order that depends on the model's name, so two models never agree."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.size = 256
        self.synonyms = {}
        self.failure = None
        self.requests = []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def texts(self):
        return [text for _, body in self.requests for text in body["input"]]

    def vector(self, model, text):
        vector = [0.0] * self.size
        for word in re.findall(r"\w{4,}", text.lower()):
            vector[zlib.crc32(f"{model} {self.synonyms.get(word, word)}".encode()) % self.size] += 1
        return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        assert self.path == "/v1/embeddings"
        assert body.keys() <= EmbeddingCreateParams.__annotations__.keys()
        _REQUEST.validate_python(body)
        assert 0 < len(body["input"]) <= _MOST_INPUTS
        assert all(0 < len(text.encode()) <= _MOST_TOKENS for text in body["input"])
        self._reply(*(self.server.failure or (200, self._embeddings(body))))

    def _embeddings(self, body):
        rows = [
            {"object": "embedding", "index": index, "embedding": self.server.vector(body["model"], text)}
            for index, text in enumerate(body["input"])
        ]
        # The spec gives each row an index, and promises no order.
        reply = {
            "object": "list",
            "model": body["model"],
            "data": rows[::-1],
            "usage": {"prompt_tokens": 1, "total_tokens": 1},
        }
        return CreateEmbeddingResponse.model_validate(reply).model_dump()

    def _reply(self, status, content):
        data = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
