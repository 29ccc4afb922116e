import pytest

from tests.mcp_install.settings import install, servers, states

FILE = ".codex/config.toml"
TABLE = '[mcp_servers.kb]\ncommand = "kb"\nargs = ["mcp"]\n'


@pytest.mark.parametrize(
    "before",
    [
        'model = "a"  # fast\n',
        "[mcp_servers]\n",
        '[mcp_servers.a]\nurl = "x"\n\n[tui]\nb = nan\n\n[mcp_servers.c]\nurl = "y"\n# The end\n\n',
        "[[skills.config]]\na = 1\n[other]\n[[skills.config]]\na = 2\n",
        'mcp_servers.a.url = "x"\n',
        'notes = """\n[mcp_servers.kb]\ncommand = "x"\n"""\n',
    ],
)
def test_the_table_is_added_at_the_end_and_removing_it_gives_the_same_bytes(project, before):
    project.write({FILE: before})
    install(project, "codex")
    assert project.read(FILE) == f"{before}\n{TABLE}"
    assert "kb" in servers("codex", project.read(FILE))
    install(project, "codex", "--remove")
    assert project.read(FILE) == before


@pytest.mark.parametrize("before", ["mcp_servers = {}", 'mcp_servers = { a = { url = "x" } } # ours\n[tui]\n', "a = 1"])
def test_an_inline_table_or_a_missing_line_end_is_no_obstacle(project, before):
    project.write({FILE: before})
    install(project, "codex")
    assert servers("codex", project.read(FILE))["kb"] == {"command": "kb", "args": ["mcp"]}
    install(project, "codex", "--remove")
    assert project.read(FILE).replace(" ", "").rstrip() == before.replace(" ", "").rstrip()


@pytest.mark.parametrize(
    ("before", "removed"),
    [
        (
            f'a = 1\n\n{TABLE}# slow\ntool_timeout_sec = 90\n\n# Look\n[tui]\n\n[mcp_servers."kb".env]\nA = "1"\n',
            "a = 1\n\n# Look\n[tui]\n",
        ),
        (
            '[mcp_servers]\n# Ours\nkb = { command = "kb", args = ["mcp"] }\na.url = "x"\n',
            '[mcp_servers]\n# Ours\na.url = "x"\n',
        ),
        ("mcp_servers.kb.command = 'kb'\nb = 1\nmcp_servers.kb.args = ['mcp']\n", "b = 1\n"),
        ('a = 1\r\n[mcp_servers.kb]\r\ncommand = "kb"\r\nargs = [\r\n  "mcp", # stdio\r\n]\r\n', "a = 1\r\n"),
    ],
)
def test_an_entry_that_a_person_wrote_is_updated_and_removed_in_place(project, before, removed):
    project.write({FILE: before})
    assert states(project, "codex") == {"codex": "unchanged"}
    install(project, "codex", "--allow-propose")
    assert servers("codex", project.read(FILE))["kb"]["args"] == ["mcp", "--allow-propose"]
    install(project, "codex")
    assert project.read(FILE) == before
    install(project, "codex", "--remove")
    assert project.read(FILE) == removed
