import pytest
import yaml


def record(record_id, body="It was decided.", **header):
    fields = {"id": record_id, "kind": "decision", "title": record_id.capitalize(), "status": "accepted"} | header
    return {f"decisions/{record_id}.md": f"---\n{yaml.safe_dump(fields)}---\n\n{body}\n"}


@pytest.fixture
def decide(approved):
    """Commits a decision by hand."""
    return lambda record_id, **header: approved.knowledge.commit(record(record_id, **header))
