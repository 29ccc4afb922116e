"""A damaged decision document is read, or refused with a message."""

from kb.sources.documents import is_document
from tests.fuzz.campaign import files_in, further_samples, fuzz
from tests.fuzz.mutations import mutated
from tests.fuzz.readers import read_document, run_kb
from tests.fuzz.samples import TESTS, projects_in, texts_in

_NAMES = ["docs/adr/0007-queue.md", "docs/adr/0007-queue.rst", "docs/adr/0007-queue.adoc", "DECISIONS.md"]


def _samples():
    projects = [*projects_in("documents", "patterns"), files_in(TESTS.parent / "examples")]
    projects += [{name: text} for text in texts_in("documents") for name in _NAMES]
    projects += further_samples("documents")
    return [(path, project) for project in projects for path in project if is_document(path)]


def _damaged(rng, samples):
    path, project = rng.choice(samples)
    files = {name: project[name] for name in (path, path.replace("README.md", "kep.yaml")) if name in project}
    name = rng.choice(list(files))
    return path, files | {name: mutated(rng, name, files[name])}


def test_damaged_documents_are_read_or_refused(tmp_path):
    samples = _samples()

    def attempt(rng, keep):
        path, files = _damaged(rng, samples)
        keep(files)
        read_document(path, files, included=rng.random() < 0.5)

    fuzz(50, attempt, tmp_path)


def test_whatever_is_scanned_from_damaged_documents_is_valid_knowledge(repo, tmp_path):
    samples = _samples()

    def attempt(rng, keep):
        damaged = (_damaged(rng, samples) for _ in range(20))
        files = {f"docs/adr/{10 + n:04}-x.{path.split('.')[-1]}": one[path] for n, (path, one) in enumerate(damaged)}
        keep(files)
        repo.commit(files)
        assert run_kb(repo, "scan") in (0, 1)
        repo.kb("validate")

    fuzz(1, attempt, tmp_path)
