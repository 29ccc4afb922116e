"""Files that people edit by hand are refused with a line, or else every command can use them."""

import pytest

from kb.base.errors import KbError
from kb.base.user_settings import agent_models, model_prices, parse_user_settings
from kb.records import layout
from kb.records.graph import Node
from kb.records.merge import Version, merge_pages
from kb.records.page import Page
from kb.records.parsing import parse_record, parse_settings, parse_yaml
from kb.records.rules import faults_in
from kb.records.types import LedgerEntry, Mark
from kb.sources.documents.forms.pages import read_form
from kb.sources.documents.guards import readable_text
from kb.spec.checking.draft import Draft
from kb.spec.task_block import read_tasks
from tests.fuzz.campaign import files_in, fuzz
from tests.fuzz.mutations import mutated
from tests.fuzz.readers import run_kb
from tests.fuzz.samples import texts_in
from tests.support.designs import designed_shop

RULED = b"""---
id: no-mongo
kind: decision
title: No Mongo  # for now
status: accepted
date: 2024-03-11
services: [orders]
applies_to: ["orders/**"]
supersedes: [cancel-an-order]
symbols: ["orders/app.py:create_order"]
rules:
  - forbid_import: pymongo
    except: [orders/old.py]
  - {forbid_pattern: "mongodb://", forbid_edge: web -> db, forbid_dependency: "pypi:pymongo"}
sources:
  - {path: compose.yaml, quote: services, date: 2024-03-11}
---

The orders service uses no Mongo.

## Rejected

- Mongo: no joins.
"""
SETTINGS = b"format: 1\nreview: local\ninclude: [notes/*.txt]\nexclude:\n  - '!vendor/'\nauto_merge: [graph]\n"
USER = b"model: small\nmodel_context: 8192\nmodel_timeout: 1.5\nmodel_prices: [small=1/2]\nagent_models: [a=b]\n"
TASKS = b"""
## Tasks

```yaml
tasks:
  - {id: a, title: Add the route, service: orders, acceptance: [It answers]}
  - id: b
    title: Call it
    depends_on: [a]
```
"""
SPEC = b"""---
id: cancel-an-order
kind: spec
title: Cancel an order
services: [web, orders]
cites: [no-mongo]
---

## Proposal

The web service calls orders at `POST /orders/{id}`, in `orders/app.py`. Keep orders in MongoDB [kb:no-mongo].

```mermaid
flowchart LR
  web[Web] -->|asks| orders
```

## Constraints

- The newsletter service must not change.
"""
SPEC += TASKS
COMMANDS = [
    *(["validate"], ["list"], ["status"], ["show", "no-mongo"], ["graph"], ["impact", "orders"], ["rule", "list"]),
    *(["scan"], ["why", "orders/app.py"], ["log"], ["spec", "lint"], ["check"], ["verify"]),
    *(["spec", "review", "cancel-an-order"], ["search", "orders"], ["context", "orders"]),
]


@pytest.fixture
def shop(tmp_path):
    repo = designed_shop(tmp_path / "shop")
    repo.knowledge.commit({"decisions/no-mongo.md": RULED, "kb.yaml": SETTINGS, "specs/cancel-an-order.md": SPEC})
    return repo


def _knowledge_of(repo):
    return {path: data for path, data in files_in(repo.knowledge.path).items() if path.endswith((".md", ".yaml"))}


def _read(path, data):
    if path.endswith(".md"):
        header = parse_record(data).header
        for rule in Page.parse(data, markdown=True).values["rules"] if header.rules else ():
            faults_in(rule, header.applies_to)
    elif path == layout.SETTINGS:
        parse_settings(data)
    else:
        parse_yaml(data, Mark if layout.is_mark(path) else Node if layout.is_record(path) else LedgerEntry)


def test_a_damaged_file_of_the_knowledge_is_refused_or_can_be_edited_and_merged(shop, tmp_path):
    files = _knowledge_of(shop)
    paths = [path for path in files if path != "README.md"] + ["decisions/no-mongo.md", "kb.yaml"] * 4

    def attempt(rng, keep):
        path = rng.choice(paths)
        keep({path: (data := mutated(rng, path, files[path]))})
        _read(path, data)
        base, page = (Page.parse(one, markdown=path.endswith(".md")) for one in (files[path], data))
        edited = page.with_value(name := rng.choice(list(page.values)), "Other")
        merged = merge_pages(Version(base), Version(page), Version(base.with_value("tags", ["a"]))).page
        if path.endswith(".md"):
            read_form(page)
        assert _reread(page, path) == page.values
        assert _reread(edited, path)[name] == "Other"
        assert _reread(merged, path)["tags"] == ["a"]

    fuzz(200, attempt, tmp_path)


def _reread(page, path):
    try:
        return Page.parse(page.render(), markdown=path.endswith(".md")).values
    except KbError as error:
        raise AssertionError(f"kb wrote what it cannot read: {error}") from error


def test_commands_survive_damaged_knowledge(shop, tmp_path):
    files = _knowledge_of(shop)

    def attempt(rng, keep):
        paths = [*rng.sample(sorted(files.keys() - {"kb.yaml"}), 5), "decisions/no-mongo.md"]
        paths += rng.choice([["kb.yaml"], ["specs/cancel-an-order.md"], [], []])
        keep(damaged := {path: mutated(rng, path, files[path]) for path in paths})
        shop.knowledge.write(files | damaged)
        shop.knowledge.git("commit", "--quiet", "--all", "--allow-empty", "--message", "Damage files")
        for command in rng.sample(COMMANDS, 4):
            run_kb(shop, *command)

    fuzz(2, attempt, tmp_path)


def test_damaged_user_settings_are_read_or_refused(tmp_path):
    def attempt(rng, keep):
        keep({"config.yaml": (data := mutated(rng, "config.yaml", USER))})
        settings = parse_user_settings(data)
        agent_models(settings)
        model_prices(settings)

    fuzz(50, attempt, tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```yaml\nmodel: small\n```\n", ":1: invalid YAML: remove the ``` lines"),
        ("model_context: 8192\nmodel:\xa0small\n", ":2: this line has a no-break space"),
        ("model_context: 8192\n\xa0model: small\n", ":2: this line has a no-break space"),
    ],
)
def test_what_pasting_leaves_in_settings_is_named(text, cause):
    with pytest.raises(KbError, match=cause):
        parse_user_settings(text.encode())


def test_tasks_are_read_by_one_parser_throughout():
    assert read_tasks("## Tasks\n\n```yaml\ntasks: null\n```\n") == []
    assert [task.title for task in read_tasks("## Tasks\n\n```yaml\ntasks: [{id: a, title: Why?}]\n```\n")] == ["Why?"]


def test_damaged_specs_are_read_or_refused(tmp_path):
    specs = texts_in("spec", "export")

    def attempt(rng, keep):
        opening, tasks = TASKS.removesuffix(b"```\n").split(b"yaml\n")
        data = mutated(rng, "spec.md", rng.choice(specs)) + opening + b"yaml\n" + mutated(rng, "a.yaml", tasks)
        keep({"spec.md": (data := data + b"\n```\n")})
        draft = Draft("spec.md", readable_text(data))
        assert draft.title is not None
        draft.points("steps")
        read_tasks(draft.text)

    fuzz(60, attempt, tmp_path)
