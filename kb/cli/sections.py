"""Every command, grouped by what a person wants to do. Each is a module of kb.cli.commands."""

from typing import NamedTuple

from kb.base.errors import KbError


class Section(NamedTuple):
    title: str
    # `kb --help` describes these without loading them, and only names the others.
    first: dict[str, str]
    others: str

    @property
    def names(self) -> list[str]:
        return [*self.first, *self.others.split()]


SECTIONS = (
    Section(
        "Collect decisions, and review them",
        {
            "scan": "Propose what documents, code and deployment files say",
            "ingest": "Propose what was decided in chats with coding agents",
            "review": "Approve, edit or dismiss what is proposed",
        },
        "approve dismiss restore new edit supersede chats enrich",
    ),
    Section(
        "Ask what was decided",
        {
            "search": "Ask a question, or look for a name from the code",
            "why": "Show the decisions that govern a file",
            "ui": "Browse it all in a web page",
        },
        "list show log diff concepts",
    ),
    Section(
        "Understand the system",
        {"graph": "Show the services, stores and queues, and what joins them"},
        "flow path impact calls callers callees",
    ),
    Section(
        "Hold the code to the decisions",
        {"check": "Hold a change to their rules", "verify": "Find where the code has drifted from them"},
        "rule hook ci",
    ),
    Section(
        "Plan work, and brief coding agents",
        {"spec": "Write a design that respects the decisions", "mcp": "Serve the knowledge to coding agents"},
        "export context watch",
    ),
    Section(
        "Share with a team, and across repositories",
        {"propose": "Open a pull request for each proposal", "sync": "Fetch the team's knowledge, and merge it"},
        "projects link skills profile",
    ),
    Section(
        "Set up and repair",
        {"status": "Show what is known, and what waits", "doctor": "Explain what is wrong, and repair it"},
        "init config index validate runs completion help",
    ),
)

COMMANDS = [name for section in SECTIONS for name in section.names]


def unknown_command(name: str) -> KbError:
    from difflib import get_close_matches

    guesses = get_close_matches(name, COMMANDS, n=1)
    return KbError(
        f"kb has no command {name!r}.", f"Did you mean `kb {guesses[0]}`?" if guesses else "`kb help` lists them."
    )
