"""No path names a person, and a path in the project reads the same on every machine."""

import pytest

from kb.base.privacy import Redactor


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See /home/someone/notes.md.", "See ~/notes.md."),
        ("in /home/some.one, or /root/.ssh", "in ~, or ~/.ssh"),
        ("(/Users/someone/Library/a.log:3)", "(~/Library/a.log:3)"),
        ("/System/Volumes/Data/Users/someone/a", "~/a"),
        (r"C:\Users\someone\a.txt", r"~\a.txt"),
        (r"c:\users\Some One\a.txt", r"~\a.txt"),
        (r'{"path": "C:\\Users\\someone\\a.txt"}', r'{"path": "~\\a.txt"}'),
        ("C:/Users/someone/a", "~/a"),
        ("/mnt/c/Users/someone/a", "~/a"),
        ("/c/Users/someone/a", "~/a"),
        (r"\\wsl$\Ubuntu\home\someone\a", r"~\a"),
        (r"\\wsl.localhost\Ubuntu-22.04\home\someone\a", r"~\a"),
        ("file:///home/someone/a", "file://~/a"),
        ("file:///c%3A/Users/Some%20One/a", "file://~/a"),
        ("vscode://file/Users/someone/a.py:3", "vscode://file/~/a.py:3"),
        ("vscode-remote://wsl%2Bubuntu/home/someone/a", "vscode-remote://wsl%2Bubuntu/~/a"),
        ("http://localhost:5173/@fs/Users/someone/a.ts", "http://localhost:5173/@fs/~/a.ts"),
        ("open?path=%2Fhome%2Fsomeone%2Fa", "open?path=~%2Fa"),
        ("PATH=/bin:/home/someone/bin cc -I/home/someone/c", "PATH=/bin:~/bin cc -I~/c"),
        (r"failed\n/home/someone/a", r"failed\n~/a"),
        ("/tmp/agent/-Users-someone-code-shop/a", "/tmp/agent/~-code-shop/a"),
        ("cat ~someone/notes.md and `~some.one/a`", "cat ~/notes.md and `~/a`"),
        ("PATH=/bin:~someone/bin cc -I~someone/c", "PATH=/bin:~/bin cc -I~/c"),
        ("projects/C--Users-someone-shop", "projects/~-shop"),
        (".cursor/projects/home-someone-shop/a", ".cursor/projects/~-shop/a"),
    ],
)
def test_a_home_folder_loses_its_name(text, expected):
    assert Redactor().redact(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "src/home/index.ts",
        "https://example.org/home/about",
        "GET /users/42/orders",
        "/usr/bin/git",
        "</root>",
        "/roots",
        "~50/second",
        "git diff main~one/two",
        "~~this/that~~",
    ],
)
def test_other_paths_are_left_alone(text):
    assert Redactor().redact(text) == text


@pytest.mark.parametrize(
    ("folder", "text", "expected"),
    [
        ("/home/someone/shop", "Edit /home/someone/shop/a/b.py:3", "Edit a/b.py:3"),
        ("/home/someone/shop", "~/shop/a.py and file:///home/someone/shop/b.py", "a.py and b.py"),
        ("/home/someone/shop", "cd /home/someone/shop && make", "cd . && make"),
        ("/home/someone/shop", "/home/someone/shop-admin/a.py", "~/shop-admin/a.py"),
        ("/home/someone/shop", "~someone/shop/a.py", "a.py"),
        ("/srv/my shop", "/srv/my%20shop/a.py", "a.py"),
        (r"D:\code\shop", r"d:\code\shop\a.py and /mnt/d/code/shop/b.py", "a.py and b.py"),
        ("/", "/etc/hosts", "/etc/hosts"),
    ],
)
def test_a_path_in_the_project_becomes_relative(folder, text, expected):
    assert Redactor([folder]).redact(text) == expected


def test_the_user_s_own_home_is_known_wherever_it_is(monkeypatch):
    monkeypatch.setenv("HOME", "/data/staff/some.one")
    assert Redactor().redact("/data/staff/some.one/a and -data-staff-some-one-shop") == "~/a and ~-shop"
