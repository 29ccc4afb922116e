"""Names that one disk tells apart and another does not, or refuses. `--basetemp` runs these on any disk."""

import re
import unicodedata
from pathlib import PureWindowsPath

from tests.support.repos import Repo
from tests.support.samples import adr

DEVICES = {"con", "prn", "aux", "nul", "com1", "lpt9"}


def commit_without_a_disk(repo, files):
    """As if they had been committed on Linux."""
    for path, text in files.items():
        (draft := repo.path.parent / "draft").write_bytes(text.encode())
        blob = repo.git("hash-object", "-w", str(draft))
        repo.git("-c", "core.precomposeunicode=false", "update-index", "--add", "--cacheinfo", f"100644,{blob},{path}")
    repo.git("commit", "--quiet", "--message", "Add files")


def test_names_that_differ_only_in_case_or_composition_get_files_that_any_disk_takes(tmp_path):
    repo = Repo.create(tmp_path / "repo")
    names = ["cache", "Cache", "café", unicodedata.normalize("NFD", "café")]
    documents = {f"docs/adr/{name}.md": adr("Cache", f"We will cache for {n} hours.") for n, name in enumerate(names)}
    services = "".join(f"  {name}:\n    build: s/{n}\n" for n, name in enumerate([*sorted(DEVICES), "api."]))
    commit_without_a_disk(repo, documents | {"compose.yaml": f"services:\n{services}"})
    repo.settle()
    assert set(repo.records()) == set(documents)
    assert {node["name"] for node in repo.json("graph")["nodes"]} >= DEVICES
    paths = repo.git("ls-tree", "-r", "--name-only", "knowledge").split("\n")
    assert len({path.casefold() for path in paths}) == len(paths)
    assert [path for path in paths if not re.fullmatch(r"[\w./-]+\w", path, re.ASCII)] == []
    assert not {PureWindowsPath(path).stem for path in paths} & DEVICES
    assert repo.knowledge.git("status", "--porcelain") == ""
    assert repo.rescan() == {}
