"""What each forge gets: its files, and what is left to set there."""

import json
import re
from dataclasses import dataclass, replace
from importlib.resources import files

from kb.base.errors import KbError
from kb.store.names import Names


@dataclass(frozen=True, kw_only=True)
class Forge:
    name: str
    # Each path with its template.
    with_the_code: dict[str, str]
    with_the_knowledge: dict[str, str]
    # Where the forge looks for CODEOWNERS, first to last.
    owners_paths: tuple[str, ...]
    # A file that the team's other jobs share, so kb only ever creates it.
    main_file: str | None = None
    requirement_from_settings: str
    settings: tuple[str, ...]
    # The jobs that are written only on request: each template with its path, and what is left to set for it.
    extras: dict[str, tuple[str, str]]

    def with_extra(self, template: str) -> "Forge":
        path, setting = self.extras[template]
        return replace(self, with_the_code=self.with_the_code | {path: template}, settings=(*self.settings, setting))


GITHUB = Forge(
    name="github",
    with_the_code={".github/workflows/kb-propose.yml": "propose", ".github/workflows/kb-check.yml": "check"},
    with_the_knowledge={".github/workflows/kb-validate.yml": "validate"},
    owners_paths=(".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"),
    requirement_from_settings="${{ vars.KB_REQUIREMENT }}",
    settings=(
        "In Settings > Actions > General, allow GitHub Actions to create pull requests. Or add a secret KB_TOKEN that "
        "may write contents and pull requests, which also lets a proposal's checks start by themselves.",
    ),
    extras={
        "hub": (
            ".github/workflows/kb-hub.yml",
            "If a linked repository is private, add a secret KB_READ_TOKEN that may read its contents.",
        ),
        "pages": (".github/workflows/kb-pages.yml", "In Settings > Pages, choose GitHub Actions as the source."),
    },
)
GITLAB = Forge(
    name="gitlab",
    with_the_code={".gitlab/kb.yml": "jobs"},
    with_the_knowledge={".gitlab-ci.yml": "validate"},
    owners_paths=("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"),
    main_file=".gitlab-ci.yml",
    # A project's variable overrides a job's.
    requirement_from_settings='""',
    settings=(
        "Add GITLAB_TOKEN as a masked and protected CI/CD variable: a project access token with the Developer role, "
        "and the api and write_repository scopes.",
        "For comments on merge requests, add KB_COMMENT_TOKEN, masked but not protected: the Reporter role, and the "
        "api scope.",
    ),
    extras={
        "hub": (
            ".gitlab/kb-hub.yml",
            "Add a pipeline schedule. Let this project's job token into each linked project, or add KB_READ_TOKEN, "
            "masked and protected, with the read_repository scope.",
        ),
        "pages": (
            ".gitlab/kb-pages.yml",
            "Choose who may see Pages in Settings > General > Visibility. Add a pipeline schedule, so that the site "
            "follows the knowledge between pushes.",
        ),
    },
)
FORGES = {forge.name: forge for forge in (GITHUB, GITLAB)}


class Templates:
    def __init__(self, forge: Forge, names: Names, source_branch: str, requirement: str | None) -> None:
        for branch in (names.branch, source_branch):
            # Each is written into YAML, a pattern and a shell script, and must mean the same in all three.
            if not re.fullmatch(r"\w[\w./@-]*", branch):
                raise KbError(
                    f"kb cannot write the branch name `{branch}` safely into a workflow.",
                    "Use a name of letters, digits and `_ . / @ -`.",
                )
        self._forge = forge
        self._values = {
            "knowledge": names.branch,
            "proposals": names.proposal(""),
            "source": source_branch,
            "includes": "\n".join(f"  - local: {path}" for path in forge.with_the_code),
            "requirement": json.dumps(requirement) if requirement else forge.requirement_from_settings,
        }
        self._values["setup"] = self.render("setup").rstrip()

    def render(self, name: str) -> str:
        text = (files(__package__) / "templates" / f"{self._forge.name}-{name}.yml").read_text("utf-8")
        return re.sub(r"%\{(\w+)\}", lambda found: self._values[found[1]], text)
