"""Records as a person writes them on the branch."""

from kb.records.layout import Placer
from kb.records.page import BODY, write_record


def page(record_id, title, body="", kind="decision", rejected=(), **header):
    """As files to commit."""
    fields = {"id": record_id, "kind": kind, "title": title, **({"status": "accepted"} if kind == "decision" else {})}
    sections = {BODY: body, "## Rejected": "\n".join(f"- {option}" for option in rejected)}
    text = write_record(fields | header | {name: text for name, text in sections.items() if text})
    return {Placer([]).record_path(record_id, kind): text}
