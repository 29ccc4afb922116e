import random

import msgspec
import pytest

from kb.sources import inventory
from kb.sources.codebase import Codebase
from tests.inventory.scanning import codebase
from tests.inventory.test_dependencies import MANIFESTS
from tests.inventory.test_entities import DIALECTS
from tests.inventory.test_grpc import PROTO, SERVERS
from tests.inventory.test_resources import STACKS, TERRAFORM
from tests.inventory.test_routes import DECLARATIONS

SAMPLES = {
    **{f"{name}/{path}": content for name, (path, content, _) in DECLARATIONS.items()},
    **{f"app/{path}": content for path, (content, *_) in (MANIFESTS | SERVERS).items()},
    **{f"db/{dialect}.sql": script for dialect, script in DIALECTS.items()},
    **STACKS,
    **TERRAFORM,
    "shop.proto": PROTO,
}
ALIAS_BOMB = "openapi: 3.0.0\na0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
BROKEN = {
    "package.json": ('{\n"dependencies": {,}}', 2),
    "composer.json": ("[" * 100_000, 1),
    "Cargo.toml": ("[dependencies]\nserde = ", 2),
    "pom.xml": ('<!DOCTYPE a [\n<!ENTITY b "c">]><project>&b;</project>', 2),
    "Shop.csproj": ("<Project>\n<ItemGroup></Project>", 2),
    "go.mod": ("module a\nrequire (\n", 2),
    "requirements.txt": (b"\x89PNG\x00\x01\x02\xff" * 9, 1),
    "main.tf": ('resource "aws_vpc" "a" {', 1),
    "app.py": ('@app.get("/a")\ndef a(:\n', 2),
    "deep.js": ('app.get("/a", ' + "[" * 5000 + "]" * 5000 + ")", 1),
    "schema.sql": ("SELECT 1;\nCREATE TABLE a (id int", 2),
    "shop.proto": ("service A {", 1),
    "stack.yaml": ("Resources:\n  {{ name }}:\n    Type: AWS::S3::Bucket", 2),
    "api.yaml": (ALIAS_BOMB, 18),
}


def read_everything(code):
    return [getattr(inventory, name)(code) for name in inventory.__all__]


@pytest.mark.parametrize("path", BROKEN)
def test_a_broken_file_is_named_with_its_line_and_the_rest_is_read(path, capfd):
    content, line = BROKEN[path]
    code = codebase({path: content, "web/package.json": '{"dependencies": {"react": "1"}}'})
    dependencies, *_ = read_everything(code)
    assert [each.name for each in dependencies] == ["react"]
    assert {name: problem.line for name, problem in code.problems.items()} == {path: line}
    assert capfd.readouterr() == ("", "")


def test_a_file_that_is_read_in_part_keeps_what_could_be_read():
    code = codebase({"app.py": '@app.get("/a")\ndef a(): ...\n\ndef b(:\n'})
    assert [each.route for each in inventory.find_endpoints(code)] == ["GET /a"]
    assert list(code.problems) == ["app.py"]


def test_broken_files_that_hold_nothing_of_interest_are_not_reported():
    code = codebase({"util.py": "def (", "chart.yaml": "{{ a }}: [", "logo.json": b"\0\1\2", "seed.sql": "INSERT (("})
    read_everything(code)
    assert code.problems == {}


def test_results_survive_the_cache_and_do_not_depend_on_the_order_of_paths():
    class Stored(Codebase):
        def each(self, reader, paths):
            stored = msgspec.msgpack.encode(super().each(reader, paths))
            return msgspec.msgpack.decode(stored, type=dict[str, reader.result])

    plain = codebase(SAMPLES)
    assert read_everything(Stored(plain.paths[::-1], plain._content)) == read_everything(plain)


@pytest.mark.parametrize("seed", range(20))
def test_damage_is_reported_and_never_raised(seed):
    chance = random.Random(seed)

    def damaged(text):
        start = chance.randrange(len(text))
        return text[:start] + chance.choice(["", *"\"'([{}]),.:"]) + text[start + chance.randrange(12) :]

    code = codebase({path: damaged(text) for path, text in SAMPLES.items()})
    read_everything(code)
    assert set() < code.problems.keys() <= SAMPLES.keys()


def test_constants_that_multiply_each_other_are_given_up_on():
    constants = "".join(f'c{n} = f"' + f"{{c{n + 1}}}" * 50 + '"\n' for n in range(20))
    code = codebase({"app.py": f'{constants}@app.get(c0)\n@app.get("/a")\ndef a(): ...'})
    assert [each.route for each in inventory.find_endpoints(code)] == ["GET /a"]
