"""A key goes only where the user has said. tests/forges, tests/export and tests/models cover redirects and replies."""

import base64
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.samples import CACHE, CACHE_TEXT

KEY = "made-up-key-4e1b7d"
VARIABLES = ("GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN", "KB_MODEL_KEY", "KB_EMBEDDING_KEY", "KB_JIRA_TOKEN")


class Listener(ThreadingHTTPServer):
    """Asks every caller to sign in, and notes what they send."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.certificate, key = folder / "certificate.pem", folder / "key.pem"
        request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=127.0.0.1"
        files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", self.certificate]
        subprocess.run([*request.split(), *files], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self.server_port}"
        self.heard = []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    @property
    def got_the_key(self):
        return any(KEY in request for request in self.heard)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        scheme, _, login = self.headers.get("Authorization", "").partition(" ")
        self.server.heard.append(f"{self.path} {self.headers} {base64.b64decode(login) if scheme == 'Basic' else ''}")
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def listener(tmp_path, monkeypatch):
    with Listener(tmp_path) as server:
        for name in ("GIT_SSL_CAINFO", "SSL_CERT_FILE"):
            monkeypatch.setenv(name, str(server.certificate))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "127.0.0.1")
        for name in VARIABLES:
            monkeypatch.setenv(name, KEY)
        yield server
        server.shutdown()


@pytest.mark.parametrize("way", ["helper", "header", "askpass"])
def test_git_signs_in_at_a_linked_host_only_once_the_user_names_it(started, listener, tmp_path, monkeypatch, way):
    if way == "helper":
        started.git(
            "config", "--global", "credential.helper", '!f() { echo username=x; echo "password=$GH_TOKEN"; }; f'
        )
    elif way == "header":
        started.git("config", "--global", "http.extraHeader", f"X-Token: {KEY}")
    else:
        (program := tmp_path / "askpass").write_text('#!/bin/sh\necho "$GH_TOKEN"\n')
        program.chmod(0o755)
        monkeypatch.setenv("GIT_ASKPASS", str(program))
    started.knowledge.commit({"kb.yaml": f"format: 1\nlinked: [{listener.url}/team/orders.git]\n"})
    assert "only kb.yaml names its host" in started.kb("projects", "update").err
    assert listener.heard
    assert not listener.got_the_key
    started.git("config", "kb.orders.place", f"{listener.url}/team/orders.git")
    assert KEY not in started.kb("projects", "update").err
    assert listener.got_the_key


def test_the_host_of_this_clones_remote_is_the_users_choice(started, listener):
    started.git("config", "--global", "http.extraHeader", f"X-Token: {KEY}")
    started.git("remote", "add", "origin", "git@127.0.0.1:team/shop.git")
    started.knowledge.commit({"kb.yaml": f"format: 1\nlinked: [{listener.url}/team/orders.git]\n"})
    started.kb("projects", "update")
    assert listener.got_the_key


def test_no_file_of_the_repository_names_a_server_for_kb(started, remote, listener, monkeypatch):
    names = ("model_url", "embedding_url", "github_url", "gitlab_url", "jira_url", "lookup_url")
    settings = "model: any\nembedding_model: any\n" + "".join(f"{name}: {listener.url}\n" for name in names)
    variables = (*(f"KB_{name.upper()}" for name in names), "GH_HOST", "GITLAB_HOST", "HTTPS_PROXY")
    dotenv = "KB_MODEL=any\n" + "".join(f"{name}={listener.url}\n" for name in variables)
    started.commit({".env": dotenv, "kb.yaml": settings, ".config/kb/config.yaml": settings, CACHE: CACHE_TEXT})
    started.knowledge.commit({"kb.yaml": f"format: 1\n{settings}"})
    monkeypatch.chdir(started.path)
    started.kb("scan")
    started.kb("spec", "new", "Refunds")
    assert "jira_url is not set" in started.kb("export", "jira", "refunds", "--pending", "--project", "A", status=2).err
    started.kb("verify")
    # The remote is written as the listener, and git alone is led to the real one.
    started.git("remote", "set-url", "origin", f"{listener.url}/team/shop.git")
    started.git("config", f"url.{remote.path.as_uri()}.insteadOf", f"{listener.url}/team/shop.git")
    started.kb("propose")
    started.kb("check", "--all", "--comment", "--pull-request", "1", status=2)
    assert listener.heard == []


def test_a_key_in_the_remotes_address_is_neither_shown_nor_stored(started, listener, tmp_path):
    started.git("remote", "add", "origin", listener.url.replace("//", f"//x:{KEY}@") + "/team/shop.git")
    commands = ("sync", "status --json", "projects list --json", "search --lexical --all-projects --json orders")
    told = [started.kb(*command.split(), status=None) for command in (*commands, f"ui --out {tmp_path}/site")]
    assert told[0].status == 2
    site = [file.read_bytes() for file in (tmp_path / "site" / "data").rglob("*.js")]
    assert KEY not in f"{told} {site} {started.git('log', '-p', 'knowledge')}"
