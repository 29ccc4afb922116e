"""What the stand-ins for GitHub and GitLab share: a server on loopback, in front of a real bare repository."""

import json
import re
import threading
import traceback
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.repos import Repo

TOKEN = "token-for-the-stand-in"
OWN_USER = 7
# Far fewer than kb asks for, so that a short list has several pages.
_PAGE = 2


@dataclass
class Pull:
    number: int
    branch: str
    base: str
    title: str
    body: str
    head: str
    state: str = "open"
    draft: bool = False
    auto_merge: bool = False
    from_fork: bool = False


@dataclass
class Note:
    id: int
    number: int
    body: str
    author: int = OWN_USER


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: dict | None
    authorization: str | None


class StandIn(ThreadingHTTPServer):
    """A subclass has `routes`, a list of (method, path template, name of its method), and `answer`."""

    def __init__(self, remote):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.remote = remote
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.pulls, self.notes, self.requests = [], [], []
        # What broke the spec. The fixture fails the test for any.
        self.violations = []
        self.has_checks = True
        self.allows_auto_merge = True
        # The tip of each branch at the moment that its auto-merge was stopped.
        self.stopped_at = []
        self._faults = []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def fail(self, method, status, headers=None, content=None, times=1):
        """Answers the next requests of that method so, without acting on them."""
        reply = (status, {"message": "No"} if content is None else content, headers or {})
        self._faults += [(method, reply)] * times

    def lose_reply(self, method):
        """Acts on the next request of that method, and hangs up."""
        self._faults.append((method, None))

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def open_pull(self, topic="decisions"):
        (pull,) = (one for one in self.pulls if one.state == "open" and one.branch.endswith(f"/{topic}"))
        return pull

    def add_pull(self, branch, base, title, body, **others):
        self.remote.git("merge-base", branch, base)
        pull = Pull(len(self.pulls) + 1, branch, base, title, body, self.remote.git("rev-parse", branch), **others)
        self.pulls.append(pull)
        return pull

    def add_note(self, number, body, author=OWN_USER):
        self.notes.append(Note(100 + len(self.notes), int(number), body, author))
        return self.notes[-1]

    def close(self, pull, *, delete_branch=False):
        self.follow_branches()
        pull.state = "closed"
        if delete_branch:
            self.remote.git("branch", "-D", pull.branch)

    def _merged_tree(self, pull):
        """In a checkout, since `git merge-tree --write-tree` needs git 2.38."""
        checkout = Repo(self.remote.path.with_name("merging"))
        self.remote.git("worktree", "add", "--quiet", "--detach", str(checkout.path), pull.base)
        checkout.git("merge", "--squash", pull.branch)
        tree = checkout.git("write-tree")
        self.remote.git("worktree", "remove", "--force", str(checkout.path))
        return tree

    def squash(self, pull):
        """Merges as the forge would, with stock git."""
        tree = self._merged_tree(pull)
        commit = self.remote.git("commit-tree", "-p", pull.base, "-m", pull.title, tree)
        self.remote.git("update-ref", f"refs/heads/{pull.base}", commit)
        self.close(pull, delete_branch=True)
        pull.state = "merged"

    def stop_auto_merge(self, pull):
        pull.auto_merge = False
        self.stopped_at.append(pull.head)

    def follow_branches(self):
        for pull in self.pulls:
            if pull.state == "open" and not pull.from_fork:
                pull.head = self.remote.git("rev-parse", pull.branch)

    def is_duplicate(self, branch):
        return any(pull.branch == branch and pull.state == "open" and not pull.from_fork for pull in self.pulls)

    def respond(self, request):
        self.requests.append(request)
        fault = next((fault for fault in self._faults if fault[0] == request.method), None)
        if fault:
            self._faults.remove(fault)
        if fault and fault[1]:
            return fault[1]
        if request.authorization != f"Bearer {TOKEN}":
            return 401, {"message": f"Bad credentials: {request.authorization}"}, {}
        self.follow_branches()
        status, content = self.answer(request)
        return None if fault else (status, *self._paged(request, content))

    def route(self, request, path):
        for method, template, name in self.routes:
            found = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), path)
            if found and method == request.method:
                return template, getattr(self, name), found.groupdict()
        raise AssertionError(f"no such route: {request.method} {request.path}")

    def _paged(self, request, content):
        if not isinstance(content, list):
            return content, {}
        page = int(request.query.get("page", 1))
        following = f"{self.origin}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if len(content) > page * _PAGE else {}
        return content[(page - 1) * _PAGE : page * _PAGE], headers


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        url, data = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(data) if data else None
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), body, self.headers["Authorization"])
        try:
            reply = self.server.respond(request)
        except Exception:  # noqa: BLE001
            self.server.violations.append(traceback.format_exc())
            reply = 400, {"message": "This breaks the spec"}, {}
        if reply:
            status, content, headers = reply
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = _handle

    def log_message(self, *arguments):
        pass
