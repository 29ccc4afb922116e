import random

import pytest

from tests.systems.reading import Read, compose, deployment
from tests.systems.test_clusters import CHART
from tests.systems.test_layouts import MONOREPO

SOUND = compose("web", db="postgres") | {"web/a.py": "connect('postgres://db')", "chart/Chart.yaml": "name: x"}
ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
MOUNTED = (
    deployment("web", "envFrom: [{configMapRef: {name: c}}]")
    + "kind: ConfigMap\nmetadata: {name: c}\ndata:\n  a.yaml: "
)
BAD = {
    "syntax": ("compose.prod.yaml", "services:\n  a: [\n", "invalid YAML"),
    "alias bomb": ("compose.prod.yaml", ALIAS_BOMB, "values"),
    "nesting": ("compose.prod.yaml", "a: " + "[" * 5000, "nest"),
    "binary": ("web/Dockerfile", b"FROM a\0\1\2", "binary"),
    "template": ("k8s/a.yaml", "kind: Deployment\nmetadata:\n  name: {{ name }}\n", "template"),
    "json": ("web/appsettings.json", '{"a": {"b": 1}', "invalid JSON"),
    "deep json": ("web/appsettings.json", '{"a": ' * 200 + '"http://db"' + "}" * 200, "nested"),
    "deep yaml": ("web/config.yaml", "{a: " * 200 + "'http://db'" + "}" * 200, "nested"),
    "deep in a ConfigMap": ("k8s/a.yaml", MOUNTED + "'" + "{a: " * 200 + "b" + "}" * 200 + "'", "nested"),
    "long chain": ("web/config.properties", "".join(f"a{n}=${{a{n + 1}}}\n" for n in range(20)), "too many variables"),
    "code": ("web/b.py", "def f(:\n    get('http://db')\n", "syntax error"),
    "deep code": ("web/b.js", "fetch(" + "[\n" * 3000 + "'http://db'" + "]" * 3000 + ")", "nested"),
    "open block": ("chart/templates/a.yaml", "{{ if .Values.a }}", "no `end`"),
    "endless": ("chart/templates/a.yaml", '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', "repeats"),
    "doubling": (
        "chart/templates/a.yaml",
        "{{ $a := 1 }}" + "{{ $a = list $a $a }}" * 60 + "{{ toJson $a }}",
        "repeats",
    ),
}


@pytest.mark.parametrize(("path", "text", "reason"), BAD.values(), ids=BAD)
def test_a_bad_file_is_named_and_the_rest_is_read(path, text, reason):
    read = Read(SOUND | {path: text})
    assert list(read.problems) == [path]
    assert reason in read.problems[path].message
    assert read.pairs == {("web", "db")}


def test_files_that_do_not_matter_are_not_reported():
    files = {"notes.yaml": "a: [", "web/bundle.js": "fetch('http://x.io'){" * 2000, "web/logo.png": b"\0\1"}
    assert not Read(SOUND | files).problems


def test_circles_and_paths_out_of_the_repository_lead_nowhere():
    read = Read(
        {
            "compose.yaml": """
                include: [compose.yaml, ../outside.yaml]
                services:
                  a: {image: x, extends: b, env_file: /etc/passwd, environment: {A_URL: "${A}"}}
                  b: {build: ../.., extends: a}
            """,
            ".env": "A=${B}${B}\nB=${A}${A}\n",
        }
    )
    assert (set(read.nodes), read.pairs) == ({"a", "b"}, set())


@pytest.mark.parametrize("seed", range(3))
def test_damage_raises_nothing(seed):
    chance = random.Random(seed)
    files = MONOREPO | CHART | {"k8s/a.yaml": deployment("a", "env: [{name: A, value: 'http://db'}]")}
    for _ in range(60):
        path = chance.choice(sorted(files))
        start = chance.randrange(len(files[path]))
        noise = chance.choice(["", "[", "]", "{}", ": ", "\n", "- ", "$", "(", ")", "|", '"', "~", "{{", "}}"])
        damaged = files[path][:start] + noise + files[path][start + chance.randrange(12) :]
        assert Read(files | {path: damaged}).nodes
