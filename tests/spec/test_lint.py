"""`kb spec lint` names the line of what is missing, broken or out of date."""

from tests.spec.designs import ADRS, POSTGRES, findings, spec_json, write_spec

OLD, NEW = ADRS


def test_a_citation_that_no_longer_holds_is_an_error_unless_it_is_told_as_history(shop):
    old, new = shop.id(OLD), shop.id(NEW)
    text = f"# A\n\n## Design\n\nAs [kb:{old}] says.\n\nADR-1 too.\n\nSee [kb:nothing].\n\nAnd [kb:{new}], ADR-9.\n"
    found = findings(shop, "lint", f"{text}\n## Rejected\n\n[kb:{old}]\n")
    assert [(one["line"], one["check"]) for one in found] == [(5, "superseded"), (7, "superseded"), (9, "citation")]
    assert "ADR-2 “Use PostgreSQL for orders”" in found[0]["message"]
    assert found[0]["records"] == [old, new]

    cites = f"# A\n\nAs [kb:{new}] says.\n"
    shop.commit({NEW: POSTGRES.replace("rather than DynamoDB", "for half of it")})
    assert [one["check"] for one in findings(shop, "lint", cites)] == ["stale"]
    shop.commit({NEW: POSTGRES})
    shop.kb("dismiss", new, "--reason", "Never agreed")
    assert [one["message"] for one in findings(shop, "lint", cites)] == [f"{new} was dismissed: Never agreed."]


def test_open_questions_only_warn_and_an_answered_one_does_not(shop):
    text = "# A\n\n## Design\n\n- Who pays?\n  - The shop.\n- How much? All of it.\n- When?\n- Where?\n"
    (found,) = findings(shop, "lint", text, status=0)
    assert (found["line"], found["severity"]) == (8, "warning")
    assert found["message"] == "Still open: When? (and 1 more in this section)"


def test_sections_and_fields_are_held_to_the_teams_pattern(shop):
    design = "---\nowner: shop\n---\n# {}\n\n## Goals\n\nSell.\n\n## Design\n\nA form.\n\n## Rollout\n\nAt once.\n"
    shop.commit({f"docs/design/{name}.md": design.format(name) for name in ("search", "coupons", "reviews")})
    shop.kb("scan")
    shop.kb("approve", "--all")
    assert findings(shop, "lint", design.format("Refunds"), status=0) == []
    found = findings(shop, "lint", "# Refunds\n\n## Goals\n\nRefund.\n\n## Design\n\nA button.\n")
    assert [one["message"] for one in found] == ["The field “owner” is missing.", "The section “Rollout” is missing."]


def test_every_spec_is_checked_with_its_tasks_and_a_broken_one_is_named(shop):
    tasks = f"tasks:\n  - id: a\n    title: A\n    acceptance: [Done]\n    decisions: [{shop.id(OLD)}]\n"
    write_spec(shop, f"## Tasks\n\n```yaml\n{tasks}    depends_on: [b]\n```\n")
    shop.knowledge.commit({"specs/other.md": "---\nid: other\nkind: spec\ntitle: a: b\n---\n"})
    found = spec_json(shop, "lint", status=1)["findings"]
    assert [(one["file"], one["line"], one["check"]) for one in found] == [
        ("specs/refunds.md", 15, "superseded"),
        ("specs/refunds.md", 16, "tasks"),
        ("specs/other.md", 4, "front-matter"),
    ]
    assert "There is no file" in shop.kb("spec", "lint", "missing.md", status=2).err
