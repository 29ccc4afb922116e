"""What a user of a released version left on their disk. Each `format-*` folder is frozen: never edit one."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

from kb.base.user_settings import settings_path
from kb.portfolio.folder import portfolio_folder
from tests.support.repos import Repo

FORMATS = sorted(Path(__file__).parent.glob("format-*"))

# A folder's answers.json holds what its version said to these.
QUESTIONS = (
    "list",
    "list --pending",
    "list --dismissed",
    "list --kind concept --kind pattern --kind profile --kind spec",
    "show ADR-5",
    "graph",
    "graph --kind entity --kind resource --kind package",
    "rule list",
    "spec show cancel",
    "config exclude",
    "config max_cost_per_day",
)


def unpack(folder, home):
    """Gives the shop, with no cache and no `.knowledge/`."""
    for stream in folder.glob("*.fast-export"):
        repo = Repo.create(home / stream.stem)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream.read_bytes(), check=True)
    settings_path().parent.mkdir(parents=True)
    shutil.copy(folder / "config.yaml", settings_path())
    shutil.copytree(folder / "portfolio", portfolio_folder())
    shop = Repo(home / "shop")
    shop.git("reset", "--quiet", "--hard")
    return shop


def answer(repo, question):
    return json.loads(repo.kb(*shlex.split(question), "--json").out)
