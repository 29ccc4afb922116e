"""The project as a user receives it: generated files, the wheel and the demo."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile

import jsonschema
import pytest
import yaml

from tests.generated import ROOT, generated_files
from tests.support.samples import POSTGRES
from tests.support.shop import SHOP

SCHEMAS = {
    "decisions/*.md": "record",
    "graph/*/*": "node",
    "ledger/*": "ledger-entry",
    "marks/*": "mark",
    "kb.yaml": "settings",
}


def test_generated_files_are_up_to_date():
    stale = [path for path, text in generated_files().items() if (ROOT / path).read_text("utf-8") != text]
    assert stale == [], "run `make generate`"


@pytest.mark.parametrize(("pattern", "name"), SCHEMAS.items())
def test_what_kb_writes_matches_the_schemas(approved, pattern, name):
    approved.commit(SHOP)
    approved.settle()
    approved.kb("dismiss", "ADR-3")
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    files = list(approved.knowledge.path.glob(pattern))
    assert files
    for file in files:
        header = json.loads(json.dumps(next(yaml.safe_load_all(file.read_text())), default=str))
        jsonschema.validate(header, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(dict.fromkeys(header, 0.5), schema)


def test_the_wheel_runs_the_main_job_outside_the_checkout(repo, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    assert (site / "kb/schemas/record.schema.json").exists()
    assert (site / "kb/hooks/pre-commit").exists()
    # -S skips the link to the checkout, so that only the wheel can supply kb.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    for command in (["scan"], ["approve", "--all"], ["search", "-n", "1", "why did we leave MongoDB?"]):
        printed = subprocess.check_output(
            [sys.executable, "-S", "-m", "kb", *command], cwd=repo.path, env=environment, text=True
        )
    assert POSTGRES in printed


def test_the_demo_answers_its_question_with_the_current_decision(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for _ in range(2):
        printed = subprocess.check_output(["sh", ROOT / "examples/demo.sh", tmp_path / "demo"], text=True)
    assert "1. Use PostgreSQL for orders" in printed.partition("leave MongoDB")[2]
    assert "1. Send mail through a queue" in printed
    assert "forbids the import pymongo" in printed
