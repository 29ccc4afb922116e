"""Families of documents, each in another team's style."""

TITLES = ("Keep orders in PostgreSQL", "Send mail by queue", "Sign every webhook", "Retire the kiosk", "Pin images")
PROSE = "We will do so for the Ledger API, since the Ledger API needs it."


def nygard(n, title):
    return f"docs/adr/{n:04}-{slug(title)}.md", (
        f"# {n}. {title}\n\nDate: 2024-03-{n + 12}\n\n## Status\n\n✅ Accepted\n\n## Context\n\nLoad grows.\n\n"
        f"## Decision\n\n{PROSE}\n\n## Consequences\n\nMore to run.\n"
    )


def front_matter(n, title):
    return f"decisions/ADR-{n:03}-{slug(title)}.md", (
        f'---\ntitle: "{title}"\nstatus: accepted\ndate: 2024-03-{n + 12}\ndeciders: [ops]\nlayout: record\n---\n\n'
        f"## Context\n\nLoad grows.\n\n## Considered Options\n\n- This\n- That\n\n## Decision Outcome\n\n{PROSE}\n"
    )


def table(n, title):
    return f"adr/{n}_{slug(title).replace('-', '_')}.md", (
        f"# ADR {n}: {title}\n\n| Status | Date |\n|---|---|\n| Approved | {n + 12}.03.2024 |\n\n"
        f"## Why\n\nLoad grows.\n\n## Decision\n\n{PROSE}\n"
    )


def french(n, title):
    return f"docs/adr/2024-03-{n + 12}-{slug(title)}.md", (
        f"# {title}\n\n**Statut :** Accepté\n\n**Date :** {n + 12} mars 2024\n\n"
        f"## Contexte\n\nLa charge monte.\n\n## Décision\n\n{PROSE}\n"
    )


def mail_header(n, title):
    return f"peps/pep-{n:04}.rst", (
        f"PEP: {n}\nTitle: {title}\nAuthor: Platform\nStatus: Accepted\nCreated: {n + 12}-Mar-2024\n\n"
        f"Abstract\n========\n\n{PROSE}\n\nMotivation\n==========\n\nLoad grows.\n"
    )


def attributes(n, title):
    return f"adr/ADR{n:03}-{slug(title)}.adoc", (
        f"= ADR{n:03}: {title}\n:status: accepted\n:date: 2024-03-{n + 12}\n\n* Status: {{status}}\n\n"
        f"== Context\n\nLoad grows.\n\n== Decision\n\n{PROSE}\n"
    )


def design(n, title):
    return f"docs/design/{slug(title)}.md", (
        f"# Design: {title}\n\nOwner: team {n}\n\n## Background\n\nLoad grows.\n\n## Architecture\n\n{PROSE}\n\n"
        f"```sh\n## not a heading\n```\n\n{'## Risks' if n < 3 else '## Part ' + str(n)}\n\nFew.\n\n"
        "## Test plan\n\nReplay.\n\n## Rollout\n\nBy region.\n"
    )


def slug(title):
    return title.lower().replace(" ", "-")


def family(style):
    return dict(style(n, title) for n, title in enumerate(TITLES, 1))


def keps():
    files = {}
    for n, title in enumerate(TITLES, 101):
        folder = f"keps/{'sig-apps' if n < 105 else 'sig-node'}/{n}-{slug(title)}"
        files[f"{folder}/README.md"] = f"# KEP-{n}: {title}\n\n## Summary\n\n{PROSE}\n\n## Motivation\n\nLoad grows.\n"
        files[f"{folder}/kep.yaml"] = (
            f"title: {title}\nkep-number: {n}\nstatus: implementable\ncreation-date: 2024-03-13\n"
        )
    return files
