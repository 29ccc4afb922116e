"""The build brings the layout library, and survives a registry that does not."""

import http.server
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile

import pytest

import hatch_build
from tests.generated import ROOT

LIBRARY = f"{hatch_build.FOLDER}/dagre.min.js"
LICENCE = f"{hatch_build.FOLDER}/dagre.LICENSE.txt"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The project's build files around an empty package."""
    root = tmp_path / "project"
    for folder in ("kb", "schemas", "hooks"):
        (root / folder).mkdir(parents=True)
        (root / folder / "__init__.py").touch()
    for name in ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, root)
    for name in ("NPM_CONFIG_REGISTRY", "npm_config_registry", "NPM_CONFIG_USERCONFIG", "npm_config_userconfig"):
        monkeypatch.delenv(name, raising=False)
    return root


@pytest.fixture
def wrong_registry(project, monkeypatch):
    """Answers with other bytes than those pinned. Gives the paths that it was asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"Sign in to use this network.")

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{server.server_port}/npm/")
        yield asked
        server.shutdown()


def build(root, target):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


def wheel_of(root):
    return zipfile.ZipFile(next(root.glob("dist/*.whl")))


def test_the_sdist_and_its_wheel_hold_the_library_and_its_licence(project, monkeypatch, request):
    monkeypatch.setenv(hatch_build.STRICT, "1")
    done = build(project, "sdist")
    assert done.returncode == 0, done.stderr
    with tarfile.open(next(project.glob("dist/*.tar.gz"))) as archive:
        archive.extractall(project / "unpacked", filter="data")
    (unpacked,) = (project / "unpacked").iterdir()
    asked = request.getfixturevalue("wrong_registry")
    assert build(unpacked, "wheel").returncode == 0
    assert b"var dagre=" in wheel_of(unpacked).read(LIBRARY)
    assert b"Permission is hereby granted" in wheel_of(unpacked).read(LICENCE)
    assert asked == []


def test_other_bytes_are_left_out_with_a_warning_and_fail_a_strict_build(project, wrong_registry, monkeypatch):
    done = build(project, "wheel")
    assert done.returncode == 0
    assert "does not match the pinned hash" in done.stderr
    assert LIBRARY not in wheel_of(project).namelist()
    assert wrong_registry == [f"/npm/@dagrejs/dagre/-/dagre-{hatch_build.VERSION}.tgz"]
    monkeypatch.setenv(hatch_build.STRICT, "1")
    assert build(project, "wheel").returncode != 0


def test_a_silent_registry_is_given_up_on(project, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(hatch_build.Unavailable, match=r"did not answer|timed out"):
            hatch_build.provide(project, seconds=0.1)


def test_the_registry_is_the_one_that_npm_would_use(project, home, monkeypatch):
    (home / ".npmrc").write_text("; registry=https://old.example\nregistry = https://user.example/\n")
    assert hatch_build.registry(project) == "https://user.example"
    (project / ".npmrc").write_text('registry="https://project.example"\r\n')
    assert hatch_build.registry(project) == "https://project.example"
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", "https://variable.example")
    assert hatch_build.registry(project) == "https://variable.example"
    (home / ".npmrc").write_text("@dagrejs:registry=https://scope.example\n")
    assert hatch_build.registry(project) == "https://scope.example"
