"""Damaged code is outlined and linked as far as it goes."""

import shutil

import pytest

from kb.index.symbols.worktree import is_manifest
from kb.sources.code import patience
from kb.sources.code.grammars import language_of
from tests.fuzz.campaign import files_in, further_samples, fuzz
from tests.fuzz.mutations import mutated
from tests.fuzz.readers import read_code
from tests.fuzz.samples import TESTS, projects_in
from tests.support.repos import Repo


def _code_of(project):
    return {path: data for path, data in project.items() if language_of(path) or is_manifest(path)}


def test_damaged_code_is_outlined_and_linked(tmp_path):
    projects = [files_in(folder) for folder in sorted((TESTS / "languages" / "fixtures").iterdir())] * 5
    projects += projects_in("symbols", "languages") + further_samples("code")
    projects, folder = list(filter(None, map(_code_of, projects))), tmp_path / "code"

    def attempt(rng, keep):
        files = dict(rng.choice(projects))
        for name in rng.choices(list(files), k=2):
            files[name] = mutated(rng, name, files[name])
        keep(files)
        shutil.rmtree(folder, ignore_errors=True)
        Repo(folder).write(files)
        assert [row.path for row in read_code(folder, files)] == list(files)

    fuzz(10, attempt, tmp_path)


@pytest.mark.parametrize("flood", ["/*\n" * 100_000, "a = b" + "[\n0]" * 100_000], ids=["errors", "one expression"])
def test_code_that_the_parser_would_never_finish_is_given_up_on(tmp_path, monkeypatch, flood):
    monkeypatch.setattr(patience, "MAX_SECONDS", 0.2)
    Repo(tmp_path).write({"flood.py": flood, "good.py": "def total(): ...\n"})
    problems = [row.problem for row in read_code(tmp_path, ["flood.py", "good.py"])]
    assert problems == ["the code takes more than 0.2 seconds to parse", None]
