"""Finding one's way: the help, a mistyped command, and Tab in real shells."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import kb.cli.commands
from kb.cli.sections import COMMANDS
from tests.support.samples import MONGO, POSTGRES


def test_the_help_names_every_command_on_about_one_screen(repo):
    text = repo.kb("--help").out
    assert set(COMMANDS) <= set(text.replace(",", " ").split())
    assert len(text.splitlines()) <= 48
    assert max(map(len, text.splitlines())) <= 80


def test_no_command_is_left_out_of_the_sections():
    modules = Path(kb.cli.commands.__file__).parent.glob("[a-z]*.py")
    assert {module.stem for module in modules} == set(COMMANDS)


def test_help_describes_all_commands_or_one(repo):
    assert "Undo a dismissal." in repo.kb("help").out
    assert repo.kb("help", "rule", "add").out == repo.kb("rule", "add", "--help").out
    assert "no command 'rule drop'" in repo.kb("help", "rule", "drop", status=2).err


def test_a_mistyped_command_gets_a_guess(repo):
    assert "Did you mean `kb search`?" in repo.kb("serach", "orders", status=2).err


_BASH = """
eval "$(kb completion bash)"
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_kb_completion kb
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture
def tab(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def press(folder, *words):
        done = subprocess.run(["bash", "-c", _BASH, "bash", "kb", *words], cwd=folder, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout.split()

    return press


def test_tab_completes_commands_options_and_their_values(repo, tab):
    assert tab(repo.path, "su") == ["supersede"]
    assert tab(repo.path, "hook", "un") == ["uninstall"]
    assert tab(repo.path, "search", "--lex") == ["--lexical"]
    assert tab(repo.path, "list", "--status", "a") == ["accepted"]


def test_tab_completes_ids_and_is_silent_outside_a_repository(scanned, tab, home):
    assert tab(home, "-C", str(scanned.path), "approve", "use-") == [scanned.id(POSTGRES)]
    assert tab(home, "show", "use-") == []


def test_tab_offers_each_command_the_ids_that_it_takes(scanned, tab, home):
    mongo = scanned.id(MONGO)
    scanned.kb("dismiss", mongo)
    scanned.kb("approve", "--all")
    spec = json.loads(scanned.kb("spec", "new", "Add refunds", "--json").out)["id"]
    scanned.commit({"compose.yaml": "services:\n  orders:\n    build: .\n"})
    scanned.kb("scan")
    assert tab(scanned.path, "restore", "") == [mongo]
    assert tab(scanned.path, "spec", "show", "") == tab(scanned.path, "spec", "lint", "add") == [spec]
    assert tab(scanned.path, "approve", "service-") == ["service-orders"]
    (home / "shop").symlink_to(scanned.path)
    assert tab(home, "-C", "~/shop", "restore", "") == [mongo]


def in_shell(shell, script):
    if not shutil.which(shell[0]):
        pytest.skip(f"{shell[0]} is not installed")
    done = subprocess.run([*shell, "-c", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.usefixtures("tab")
def test_zsh_needs_no_set_up_of_its_own():
    assert in_shell(["zsh", "-f"], 'eval "$(kb completion zsh)"; print $_comps[kb]') == "_kb_completion\n"


@pytest.mark.usefixtures("tab")
def test_fish_shows_a_description_whole(home):
    (home / ".config/fish/completions").mkdir(parents=True)
    installed = "kb completion fish > $__fish_config_dir/completions/kb.fish"
    offered = in_shell(["fish"], f"{installed}; complete -C 'kb sear'")
    assert offered == "search\tAsk a question, or look for a name from the code\n"
