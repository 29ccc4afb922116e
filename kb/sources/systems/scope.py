"""Which files speak of the running system, and not of its tests, manuals and samples."""

import re
from collections.abc import Iterable

from kb.sources.ownership import is_test

_ASIDE_FOLDER = re.compile(
    r"(?:^|/)(?:docs?|documentation|examples?|samples?|benchmarks?|tutorials?|training|extras|testing|mocks?"
    r"|old(?:[-_]\w+)?|deprecated|obsolete"
    r"|\.(?!docker|deploy|k8s|helm)[^/]+|(?:integration|e2e|smoke|load|component|contract|unit|end)[-_]?tests?"
    r"|(?:static|assets|public|wwwroot)/(?:[^/]+/)?(?:libs?|plugins))/",
    re.IGNORECASE,
)
_ASIDE_FILE = re.compile(
    r"[._-](?:tests?|testing|ci|e2e|it|lock)(?:[._-][\w.-]*)?\.(?:ya?ml|properties|json)$|/jquery[^/]*$", re.IGNORECASE
)
_SAMPLE = re.compile(r"(?:examples?|samples?|docs?)/.*\.(?:ya?ml|tpl)$")
_DEPLOYMENT_FOLDER = re.compile(r"(?:^|/)(?:k8s|kubernetes|kustomize|helm|charts?|manifests)/")
# Below a source root, folders spell package names, such as com/example.
_PACKAGES = re.compile(r"(?<=src/main/)(?:java|kotlin|scala)/.*")


def running_files(paths: Iterable[str]) -> list[str]:
    return sorted(
        path
        for path in paths
        if not (is_test(path) or _ASIDE_FOLDER.search(_PACKAGES.sub("", path)) or _ASIDE_FILE.search(path))
    )


def sample_files(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if _SAMPLE.match(path) and not is_test(path) and not _ASIDE_FILE.search(path))


def in_deployment_folder(path: str) -> bool:
    return bool(_DEPLOYMENT_FOLDER.search(path))
