import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.mcp.install import json_editing
from tests.mcp_install.settings import install, states

FILE = ".vscode/mcp.json"


def test_the_entry_is_laid_out_like_its_neighbours(project):
    before = '// Ours\n{\n\t"servers": {\n\t\t"a": {"url": "http://a/*"} // why\n\t\t// "b": {}\n\t},\n}'
    project.write({FILE: before})
    install(project, "vscode")
    assert project.read(FILE) == (
        '// Ours\n{\n\t"servers": {\n\t\t"a": {"url": "http://a/*"}, // why\n'
        '\t\t"kb": {\n\t\t\t"type": "stdio",\n\t\t\t"command": "kb",\n'
        '\t\t\t"args": ["-C", "${workspaceFolder}", "mcp"]\n\t\t}\n'
        '\t\t// "b": {}\n\t},\n}'
    )


@pytest.mark.parametrize(
    "before",
    [
        '{"servers":{"a":{}}}',
        '{"servers": {"a": {},},}',
        '{ "servers": { "a": {} }, "inputs": [] }',
        '{\n    "servers": {},\n    "inputs": []\n}\n',
        '{\n  "servers": {\n    // none yet\n  }\n}\n',
        '{\n  "servers": {\n    "a": {}, /* one\n    two */ // three\n  }\n}\n',
        '{\r  "servers": {\r    "a": {} // why\r  }\r}\r',
        '{"servers": {\n  "a": {}}}',
        '{\r\n  "servers": {\n    "a": {}\n  }\r\n}',
        '{"servers": {"kb": 1}, "servers": {"a": {"kb": "\\", // }"}}}',
    ],
)
def test_adding_and_removing_gives_the_same_bytes(project, before):
    project.write({FILE: before})
    assert states(project, "vscode") == {"vscode": "added"}
    assert states(project, "vscode") == {"vscode": "unchanged"}
    install(project, "vscode", "--remove")
    assert project.read(FILE) == before


@pytest.mark.parametrize("before", ["", "\n", "// later", "{}", '{"inputs": []}'])
def test_a_file_without_servers_gets_the_section(project, before):
    project.write({FILE: before})
    install(project, "vscode")
    assert project.read(FILE).startswith(before.rstrip("}"))
    assert list(json_editing.read(project.read(FILE))["servers"]) == ["kb"]


def test_comments_are_warned_of_where_the_client_refuses_them(project):
    project.write({FILE: "{} // ours", ".mcp.json": "{} // ours"})
    assert "comments" not in install(project, "vscode").err
    assert "Claude Code cannot read .mcp.json" in install(project, "claude").err
    assert project.read(".mcp.json").endswith("} // ours")


def test_comments_inside_the_entry_outlive_an_update(project):
    before = (
        '{"servers": {"kb": {\n  "type": "stdio", "command": "kb", // on the PATH\n  "args": [\n'
        '    "-C", "..", // the parent\n    "mcp" // stdio\n  ],\n  "env": {}\n}}}'
    )
    project.write({FILE: before})
    install(project, "vscode", "--allow-propose")
    assert project.read(FILE) == before.replace('"mcp" // stdio', '"mcp", // stdio\n    "--allow-propose"')
    install(project, "vscode")
    assert project.read(FILE) == before


GAPS = st.sampled_from(["", " ", "\n", "\r\n  ", "\n\t", ' // "#,}\n', "/* #,] */", " /* #\n*/ "])
VALUES = st.recursive(
    st.none() | st.integers() | st.text('/*",}\\é\U0001f600', max_size=4), lambda inner: st.lists(inner, max_size=2)
)


@given(st.dictionaries(st.sampled_from("abcd"), VALUES), st.booleans(), st.data())
def test_no_layout_loses_a_value_or_a_comment(values, trailing_comma, data):
    def gap():
        return data.draw(GAPS)

    members = [f'{gap()}"{key}": {json.dumps(value, ensure_ascii=False)}{gap()}' for key, value in values.items()]
    body = ",".join(members) + "," * (trailing_comma and bool(members))
    text = f'{gap()}{{{gap()}"servers"{gap()}:{gap()}{{{body}{gap()}}}{gap()}}}{gap()}'
    added = json_editing.put(text, ("servers", "kb"), {"args": ["mcp"]})
    values = values | {"kb": {"args": ["mcp"]}}
    assert json_editing.read(added) == {"servers": values}
    for key in values:
        dropped = json_editing.drop(added, ("servers", key))
        assert json_editing.read(dropped) == {"servers": {name: values[name] for name in values if name != key}}
        assert dropped.count("#") == text.count("#")
