"""Programs that no Python package supplies. `make tools` installs them."""

import os
import shutil

import pytest

from tests.generated import ROOT

# Read on import, since each test runs with this variable removed.
_IN_CI = bool(os.environ.get("CI"))


def program(name):
    found = shutil.which(name, path=ROOT / ".tools" / "bin") or shutil.which(name)
    if not found:
        (pytest.fail if _IN_CI else pytest.skip)(f"{name} is not installed: run `make tools`, which needs micromamba")
    return found
