"""Each way of writing a record gives the same fields."""

import datetime

import pytest

from tests.documents.scanning import encoded, only, scan

STYLES = {
    "docs/adr/0012-use-postgresql.md": """
        # 12. Use PostgreSQL

        Date: 2024-03-21

        ## Status

        ✅ Accepted

        ## Context

        Refunds need a transaction
        across two tables.

        ## Decision

        Orders move to PostgreSQL.
        """,
    "decisions/0012-front-matter.md": """
        ---
        # These keys are optional.
        status: {accepted}
        date: 2024-03-21
        deciders: @platform
        ---
        # Use PostgreSQL

        ## Context and Problem Statement

        Refunds need a transaction across two tables.

        ## Decision Outcome

        Orders move to PostgreSQL.
        """,
    "notes/storage.md": """
        # ADR-0012: Use PostgreSQL

        **Status:** Accepted | **Date:** March 21st, 2024

        **Context**

        Refunds need a transaction across two tables.

        **Decision**

        Orders move to PostgreSQL.
        """,
    "architecture/ADR-012.md": """
        # Shop - ADR-012 - Use PostgreSQL

        |            |               |
        |------------|---------------|
        | **Date**   | 21-March-2024 |
        | **Status** | Approved
        | Supersedes | N/A           |

        ## What

        Orders move to PostgreSQL.

        ## Why

        Refunds need a transaction across two tables.
        """,
    "docs/adr/0012-across.md": """
        <h1>Use PostgreSQL</h1>

        <table><tr><th>Status</th><th>Date</th></tr><tr><td>Accepted</td><td>2024/03/21</td></tr></table>

        ## 1. Context

        Refunds need a transaction across two tables.

        ## 2. Decision

        Orders move to PostgreSQL.
        """,
    "docs/architecture/adr-012-late-status.md": """
        # ADR 012: Use PostgreSQL

        ## Changelog

        - 2024-05-02: Name the version
        - 2024-03-21: First draft

        ## Context

        Refunds need a transaction across two tables.

        ## Decision

        Orders move to PostgreSQL.

        ## Status

        Accepted
        """,
    "docs/adr/0012-admonition.md": """
        # Use PostgreSQL

        !!! info

            **Status**: Accepted

            **Date**: 21/03/2024

        ## Context

        Refunds need a transaction across two tables.

        ## Decision

        Orders move to PostgreSQL.
        """,
    "peps/pep-0012.rst": """
        PEP: 12
        Title: Use PostgreSQL
        Author: Platform team,
                Payments team
        Status: Final
        Created: 21-Mar-2024

        Abstract
        ========

        Orders move to PostgreSQL.

        Motivation
        ==========

        Refunds need a transaction across two tables [1]_.
        """,
    "proposals/sep-0012.rst": """
        SEP-12: Use PostgreSQL
        ######################

        +---------+-------------------------+
        | SEP     | :ref:`SEP-12 <storage>` |
        +---------+-------------------------+
        | Status  | Accepted                |
        +---------+-------------------------+
        | Created | 2024-03-21              |
        +---------+-------------------------+

        Context
        *******

        Refunds need a transaction across two tables.

        Decision
        ********

        Orders move to PostgreSQL.
        """,
    "docs/decisions/0012-fields.rst": """
        .. Licensed to the project.

        Use PostgreSQL
        ==============

        :Status: Accepted
        :Date: 21 March 2024

        Context
        -------

        Refunds need a transaction across two tables.

        .. include:: /etc/hostname

        Decision
        --------

        Orders move to PostgreSQL.
        """,
    "adr/ADR012-attributes.adoc": """
        = ADR012: Use PostgreSQL
        Platform team
        v0.1, 21.03.2024
        :status: accepted

        * Status: {status}

        == Context

        // Say what forces the decision.
        Refunds need a transaction across two tables.

        == Decision

        Orders move to PostgreSQL.
        """,
    "_adr/12/index.adoc": """
        ---
        title: Use PostgreSQL
        ---

        [cols="1h,1"]
        |===
        | Status
        | Accepted

        | Date
        | 2024-03-21
        |===

        == Context

        Refunds need a transaction across two tables.

        == Decision

        Orders move to PostgreSQL.
        """,
}


@pytest.mark.parametrize("path", STYLES)
def test_every_style_gives_the_same_record(path):
    found = only(STYLES[path], path)
    assert (found.title, found.status, found.date) == ("Use PostgreSQL", "accepted", datetime.date(2024, 3, 21))
    assert found.decision == "Orders move to PostgreSQL."
    assert found.why == "Refunds need a transaction across two tables."
    assert found.number.endswith("-12")


@pytest.mark.parametrize("path", STYLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252", "ignore"),
        lambda text: text.replace("# ", "#\u00a0").encode(),
        lambda text: text.replace("Status", "STATUS").replace("Decision", "decision").encode(),
    ],
    ids=["crlf", "bom", "utf-16", "windows-1252", "no-break space", "letter case"],
)
def test_how_a_file_was_saved_changes_nothing(path, save):
    text = encoded(STYLES[path]).decode()
    assert only(save(text), path) == only(text, path)


@pytest.mark.parametrize(
    ("words", "date"),
    [
        ("Statut Accepté Contexte Décision", "1er août 2023"),
        ("Status Angenommen Kontext Entscheidung", "1. August 2023"),
        ("Estado Aceptada Contexto Decisión", "1 de agosto de 2023"),
        ("Situação Aceito Contexto Decisão", "1º de agosto de 2023"),
        ("Stato Accettato Contesto Decisione", "1 agosto 2023"),
        ("Status Geaccepteerd Achtergrond Besluit", "1 augustus 2023"),
        ("Status Zaakceptowana Kontekst Decyzja", "1 sierpnia 2023"),
        ("Status Godkänd Bakgrund Beslut", "1 augusti 2023"),
        ("Status Vedtatt Bakgrunn Beslutning", "1. aug. 2023"),
        ("Status Godkendt Baggrund Beslutning", "1.8.2023"),
        ("Tila Hyväksytty Tausta Päätös", "1. elokuuta 2023"),
        ("Stav Přijato Kontext Rozhodnutí", "1. srpna 2023"),
        ("Статус Принято Контекст Решение", "1 августа 2023"),
        ("Статус Прийнято Контекст Рішення", "1 серпня 2023"),
    ],
)
def test_headings_statuses_and_dates_in_other_languages(words, date):
    status, accepted, context, decision = words.split()
    text = f"# Café\n\n_{date}_\n\n## {status}\n\n{accepted}\n\n## {context}\n\nOne.\n\n## {decision}\n\nTwo.\n"
    found = only(text, "notes/storage.md")
    assert (found.status, found.date, found.why, found.decision) == (
        "accepted",
        datetime.date(2023, 8, 1),
        "One.",
        "Two.",
    )


def test_a_kep_takes_its_metadata_from_the_sidecar():
    findings = scan(
        {
            "keps/storage/2133-use-postgresql/README.md": "# KEP-2133: Use PostgreSQL\n\n## Summary\n\nOrders move.\n",
            "keps/storage/2133-use-postgresql/kep.yaml": """
                title: PostgreSQL
                status: implementable # for now
                creation-date: 2024-03-21
                approvers: ["@storage-leads", TBD]
                """,
        }
    )
    (found,) = findings.decisions
    assert (found.number, found.title, found.status) == ("KEP-2133", "Use PostgreSQL", "accepted")
    assert (found.date, found.deciders) == (datetime.date(2024, 3, 21), ("@storage-leads",))


def test_an_rfc_without_a_title_is_named_by_its_file():
    text = """
        - Start Date: 2024-03-21
        - RFC PR: [shop/rfcs#230](https://example.org/shop/rfcs/pull/230)

        # Summary
        Orders move to PostgreSQL.

        # Motivation
        Refunds need a transaction.

        # Drawbacks
        One more server.

        # Alternatives
        - Keep MongoDB.
        """
    found = only(text, "text/0230-use-postgresql.md")
    assert (found.number, found.title, found.status) == ("RFC-230", "Use PostgreSQL", "unknown")
    assert found.rejected == ("Keep MongoDB.",)
