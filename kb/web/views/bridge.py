"""What the user's own projects share, and the skills that they show. It is private, so no export has it."""

from typing import Any

from kb.portfolio.links import read_links
from kb.portfolio.skills import read_skills
from kb.web.edition import Edition
from kb.web.views import Data


def data(edition: Edition) -> Data:
    return {"all": _bridge}


def _bridge() -> dict[str, Any]:
    links, skills = read_links(), read_skills()
    problems = [str(problem) for problem in (*links.problems, *skills.problems)]
    return {"links": links.links, "skills": skills.skills, "problems": problems}
