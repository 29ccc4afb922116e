"""Titles, numbers, statuses, dates, people and paths."""

import datetime

import pytest

from tests.documents.scanning import only, record, scan


@pytest.mark.parametrize(
    ("name", "heading", "number", "title"),
    [
        ("0033-ranges", "3. Address ranges", "ADR-33", "Address ranges"),
        ("ranges", "[ADR-007] Address ranges", "ADR-7", "Address ranges"),
        ("SHOP-ADR-Operator-0010-ranges", "🌐 Address `ranges`", "SHOP-ADR-Operator-10", "Address ranges"),
        ("0004-address-ranges", "Architecture Decision Record template", "ADR-4", "Address ranges"),
        ("20240321-ranges", "ADR: Address ranges (accepted)", None, "Address ranges"),
        ("0005-buckets", "S3 for 2 kinds of List<T>", "ADR-5", "S3 for 2 kinds of List<T>"),
        ("0005-buckets", "S3: one bucket a tenant", "ADR-5", "S3: one bucket a tenant"),
        ("nr.-002-layers", "Nr. 002: Layers", "ADR-2", "Layers"),
        ("0006-factors", "12 factors", "ADR-6", "12 factors"),
    ],
)
def test_number_and_title(name, heading, number, title):
    found = only(record(heading), f"docs/adr/{name}.md")
    assert (found.number, found.title) == (number, title)


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("**ACCEPTED** on 2024-03-21", "accepted"),
        ("imlpemented", "accepted"),
        ("~~Accepted~~ Deprecated", "deprecated"),
        ("Proposed → Accepted", "accepted"),
        ("- 2024-01-05: Proposed\n- 2024-03-21: Rejected", "rejected"),
        ("Accepted\n\nSuperseded by ADR-20", "superseded"),
        ("Accepted\n\nSuperseded by: ADR-20", "superseded"),
        ("Accepted\n\nSuperseded by: N/A", "accepted"),
        ("Accepted, partly superseded by ADR-20", "accepted"),
        ("Accepted. The deprecated driver goes.", "accepted"),
        ("Accepted <!-- Draft, Accepted, Rejected -->", "accepted"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("Proposed | **Accepted** | Rejected", "accepted"),
        ("Not yet approved", "proposed"),
        ("Unapproved", "unknown"),
        ("Never really accepted", "unknown"),
        ("Partly superseded", "unknown"),
    ],
)
def test_status(written, status):
    assert only(record(status=written)).status == status


@pytest.mark.parametrize(
    "written",
    ["2024-03-21", "2024-3-21T10:00:00Z", "20240321", "21.3.2024", "21.03.24", "3/21/2024", "Thu, 21 Mar 2024",
     "MARCH 21, 2024", "21st of March 2024", "2024 March 21", "21. März 2024", "2024‑03‑21"],
)  # fmt: skip
def test_date_spellings(written):
    assert only(record(header=f"Date: {written}")).date == datetime.date(2024, 3, 21)


@pytest.mark.parametrize("written", ["03/04/2024", "March 2024", "2024-02-31"])
def test_a_date_that_names_no_one_day_is_left_out_with_a_warning(written):
    findings = scan({"adr/0001-a.md": record(header=f"Date: {written}")})
    assert findings.decisions[0].date is None
    (warning,) = findings.warnings
    assert f'"{written}"' in warning.message and warning.line == 3


@pytest.mark.parametrize(
    ("name", "neighbours", "expected"),
    [
        ("20240305-a", [], datetime.date(2024, 3, 4)),
        ("0001-a", ["25/04/2024"], datetime.date(2024, 4, 3)),
        ("0001-a", ["04/25/2024"], datetime.date(2024, 3, 4)),
        ("0001-a", ["25/04/2024", "04/25/2024"], None),
    ],
)
def test_a_two_way_date_is_settled_by_the_name_or_the_neighbours(name, neighbours, expected):
    files = {f"adr/9{index}-b.md": record(header=f"Date: {date}") for index, date in enumerate(neighbours)}
    assert scan({f"adr/{name}.md": record(header="Date: 03/04/2024"), **files}).decisions[0].date == expected


def test_the_day_of_replacement_is_not_the_decisions_date():
    assert only(record(status="Superseded on 2025-01-20")).date is None


def test_deciders_and_tags():
    header = "- Deciders:\n  - Platform <p@example.org>\n  - Payments (lead)\n- Tags: #Storage, sql"
    found = only(record(header=header))
    assert (found.deciders, found.tags) == (("Platform", "Payments"), ("storage", "sql"))


def test_applies_to_names_only_code_that_exists():
    more = (
        "It covers `services/orders/`, [the schema](../../db/schema.sql), `Makefile` and `gone/`, and/or more.\n"
        "See ![a picture](../../art/plan.png), [the last one](0001-a.md) and `../../../outside`."
    )
    code = dict.fromkeys(["services/orders/db.py", "db/schema.sql", "Makefile", "art/plan.png"], "")
    findings = scan({"docs/adr/0001-a.md": record(), "docs/adr/0002-b.md": record(more=more), **code})
    assert findings.decisions[1].applies_to == ("Makefile", "db/schema.sql", "services/orders/**")


def test_paths_may_start_from_the_package_that_holds_the_record():
    findings = scan({"orders/docs/adr/0001-a.md": record(more="See `src/db/*.py`."), "orders/src/db/a.py": ""})
    assert findings.decisions[0].applies_to == ("orders/src/db/**",)


@pytest.mark.parametrize(
    "header",
    [
        "*Accepted on 3 March 2021*",
        "Status: :white_check_mark: Accepted\nAuthor: Ada Example, 2021-03-03",
        "Status: Stable\nEffective date: 2021-03-03",
        "Status: Accepted\n\n## Revision log\n\n### 2021-04-01\n\nA typo.\n\n### 2021-03-03\n\nWritten.",
    ],
)
def test_less_usual_places_for_the_status_and_date(header):
    found = only(f"# Storage\n\n{header}\n\n## Decision\n\nOrders move.")
    assert (found.status, str(found.date)) == ("accepted", "2021-03-03")


@pytest.mark.parametrize(
    "table",
    [
        '.. csv-table::\n\n   "Status","Accepted"\n   "Date","2021-03-03"',
        ".. table::\n\n   ====== ==========\n   Status Accepted\n   Date   2021-03-03\n   ====== ==========",
    ],
)
def test_fields_in_a_table_directive(table):
    found = only(f"Storage\n=======\n\n{table}\n\nDecision\n--------\n\nOrders move.", "adr/1-a.rst")
    assert (found.status, str(found.date)) == ("accepted", "2021-03-03")


def test_a_table_directive_reads_no_file(tmp_path):
    fields = tmp_path / "fields.csv"
    fields.write_text("Status,Accepted\nDate,2021-03-03\n")
    text = f"Storage\n=======\n\n.. csv-table::\n   :file: {fields}\n\nDecision\n--------\n\nOrders move."
    assert only(text, "adr/1-a.rst").status == "unknown"


def test_a_title_from_the_file_name_takes_the_capitals_of_the_prose():
    text = "## Decision\n\nThe API MUST use gRPC, as all must, and must say so in `api`."
    assert only(text, "adr/0003-api-must-use-grpc.md").title == "API must use gRPC"


def test_a_padded_number_in_the_heading_is_the_records_own():
    found = only(record("SHOP007: Use PostgreSQL"), "storage/proposal.md")
    assert (found.number, found.title) == ("SHOP-7", "Use PostgreSQL")
