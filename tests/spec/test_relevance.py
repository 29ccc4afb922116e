import re

from tests.support.designs import adr, section
from tests.support.repos import Repo
from tests.systems.reading import compose

ROUTES = "from flask import Flask\napp = Flask(__name__)\n" + "".join(
    f'@app.get("/probe{number}")\ndef probe{number}(): ...\n' for number in range(9)
)


def test_neither_the_products_name_nor_an_unrelated_route_enters_a_spec(tmp_path):
    repo = Repo.create(tmp_path / "school")
    code = {"teacher-auth/app.py": ROUTES, "teacher-auth/mail.py": "def change_email(user): ...\n"}
    repo.commit(compose("teacher-auth", "teacher-reports") | code | {"teacher-reports/app.py": "def total(): ...\n"})
    repo.settle()
    text = repo.kb("spec", "new", "Let a teacher change their email").out
    assert "Concerns `teacher-auth`." in text
    assert "def change_email(user)" in text
    assert "/probe" not in text


def test_decisions_with_a_rule_a_path_or_the_subject_lead_and_the_others_take_a_line(tmp_path):
    repo = Repo.create(tmp_path / "game")
    rejected = "\n## Alternatives considered\n\n- {}: too costly.\n".format
    texts = [
        adr("1. Undo by replaying moves", "Accepted", "The `board` service replays.", rejected("Snapshots")),
        "---\napplies_to: [board/app.py]\n---\n" + adr("2. Type everything", "Accepted", "Annotations are a must."),
        "---\nrules: [forbid_import: pickle]\n---\n" + adr("3. Keep to JSON", "Accepted", "It is safe."),
        *(
            adr(f"{number}. Host on {host}", "Accepted", "The `board` service runs there.", rejected("Mainframes"))
            for number, host in enumerate(["Alder", "Birch", "Cedar", "Elm"], 4)
        ),
    ]
    records = {f"docs/adr/{number:04}-record.md": text for number, text in enumerate(texts, 1)}
    repo.commit(compose("board") | records | {"board/app.py": "def undo(): ...\n"})
    repo.settle()
    text = repo.kb("spec", "new", "Undo a move").out
    leading, _, others = section(text, "Decisions that bind it").partition("### Binding too")
    assert sorted(re.findall(r"(?m)^- \*\*ADR-(\d)", leading)) == ["1", "2", "3"]
    assert sorted(re.findall(r"(?m)^- ADR-(\d).*\[kb:", others)) == ["4", "5", "6", "7"]
    assert "runs there" not in text and "Mainframes" not in text
    options = section(text, "Options already rejected")
    assert "Snapshots" in options and f"[kb:{repo.id('docs/adr/0004-record.md')}]" in options
