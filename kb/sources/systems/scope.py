"""Which files speak of the running system, and not of its tests, manuals and samples."""

import re
from collections.abc import Iterable

from kb.sources.ownership import is_test

_ASIDE_FOLDER = re.compile(
    r"(?:^|/)(?:docs?|documentation|examples?|samples?|benchmarks?|tutorials?|\.(?!docker|deploy|k8s|helm)[^/]+"
    r"|(?:integration|e2e|smoke|load)[-_]?tests?|testing|mocks?)/",
    re.IGNORECASE,
)
_TEST_DEPLOYMENT = re.compile(r"[._-](?:tests?|testing|ci|e2e|it)(?:[._-][\w.-]*)?\.(?:ya?ml|properties|json)$", re.I)
# Below a source root, folders spell package names, such as com/example.
_PACKAGES = re.compile(r"(?<=src/main/)(?:java|kotlin|scala)/.*")


def running_files(paths: Iterable[str]) -> list[str]:
    return sorted(
        path
        for path in paths
        if not (is_test(path) or _ASIDE_FOLDER.search(_PACKAGES.sub("", path)) or _TEST_DEPLOYMENT.search(path))
    )
