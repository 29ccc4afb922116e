"""The two HTML pages: the shell that the views appear in, and the full list. Both list decisions without a script."""

from collections.abc import Iterable, Sequence
from html import escape

from kb.base.errors import KbError
from kb.base.text import counted
from kb.records.summary import Summary
from kb.web.edition import Edition
from kb.web.views import View
from kb.web.views.decisions import newest_first

INDEX, FULL_LIST = "index.html", "all.html"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"
)
_LISTED = 300

_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="color-scheme" content="light dark">
<title>Decisions · {name}</title>
<link rel="icon" href="assets/icon.svg">
{resources}
</head>
<body>
<header class="masthead">
<a class="brand" href="{home}"><img src="assets/icon.svg" alt="" width="22" height="22"><span>{name}</span></a>
<nav aria-label="Views">{navigation}</nav>
</header>
<main tabindex="-1"><div class="page plain">
<h1>Decisions</h1>
{listing}
</div></main>
</body>
</html>
"""


def index(edition: Edition, views: Iterable[View], stylesheets: Sequence[str]) -> bytes:
    links = "".join(f'<a href="#/{view.name}">{view.label}</a>' for view in views if view.label)
    scripts = [f'<script defer src="assets/{name}.js"></script>' for name in ("dom", "frame")]
    return _page(edition, [*map(_stylesheet, stylesheets), *scripts], links, "", _LISTED)


def full_list(edition: Edition) -> bytes:
    return _page(edition, [], "", INDEX, None)


def _page(edition: Edition, resources: list[str], navigation: str, shell: str, limit: int | None) -> bytes:
    return _PAGE.format(
        policy=POLICY,
        name=escape(edition.name),
        home=f"{shell}#/decisions",
        resources="\n".join([_stylesheet("assets/frame.css"), *resources]),
        navigation=navigation,
        listing=_listing(edition, shell, limit),
    ).encode(errors="replace")


def _stylesheet(name: str) -> str:
    return f'<link rel="stylesheet" href="{name}">'


def _listing(edition: Edition, shell: str, limit: int | None) -> str:
    try:
        catalog = edition.catalog
        decisions = [one for one in newest_first(catalog) if one.kind == "decision" and one.is_the_teams]
    except KbError as error:
        if not edition.local:
            raise
        return f'<p class="notice bad">{escape(" ".join([error.message, *error.hints]))}</p>'
    parts = [f'<p class="notice bad">{escape(str(problem))}</p>' for problem in catalog.problems[:limit]]
    parts += ['<ol class="rows">', *(_row(decision, shell) for decision in decisions[:limit]), "</ol>"]
    if not decisions:
        parts.append("<p>No decision has been reviewed yet. Run <code>kb scan</code>, then <code>kb review</code>.</p>")
    elif limit and len(decisions) > limit:
        parts.append(f'<p><a href="{FULL_LIST}">All {counted(len(decisions), "decision")}</a></p>')
    return "\n".join(parts)


def _row(decision: Summary, shell: str) -> str:
    facts = " · ".join(str(fact) for fact in (decision.number, decision.status, decision.date) if fact)
    link = f'<a href="{shell}#/record/{decision.id}">{escape(decision.title, quote=False)}</a>'
    return f'<li>{link} <span class="quiet">{escape(facts)}</span></li>'
