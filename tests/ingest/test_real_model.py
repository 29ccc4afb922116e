"""Runs the whole pipeline against a real model. It is skipped unless KB_TEST_MODEL_URL and KB_TEST_MODEL name one.

KB_TEST_MODEL_PROVIDER, KB_TEST_MODEL_KEY and KB_TEST_MODEL_CONTEXT are optional.
"""

import os

import pytest

from tests.ingest.script import CENTS, waiting

_GIVEN = {name.replace("_TEST", ""): value for name, value in os.environ.items() if name.startswith("KB_TEST_MODEL")}
_SAID = [
    f"{CENTS} We considered Decimal, but it is too slow in the pricing loop.",
    "Refunds are allowed for 30 days after delivery, and never for gift cards. That is a legal requirement.",
]


@pytest.mark.skipif("KB_MODEL_URL" not in _GIVEN, reason="KB_TEST_MODEL_URL names no model server")
def test_a_real_model_reads_every_window_once(repo, session, monkeypatch):
    for name, value in _GIVEN.items():
        monkeypatch.setenv(name, value)
    repo.kb("config", "model_context", _GIVEN.get("KB_MODEL_CONTEXT", "4096"))
    repo.kb("config", "model_timeout", "1800")
    for said in _SAID:
        session.wait(minutes=60)
        session.human(said)
        session.assistant("Understood. I changed `services/orders/db.py`, and the tests pass.")

    first = repo.json("ingest")
    refs = repo.refs()
    second = repo.json("ingest")

    assert first["failures"] == [] and first["usage"]["input_tokens"] > 0
    assert first["windows"]["kept"] >= 1
    assert first["new"] or any(first["discarded"].values())
    for record in waiting(repo).values():
        assert record["sources"][0]["quote"] in session.path.read_text()
    assert (second["usage"]["calls"], repo.refs()) == (0, refs)
    repo.kb("validate")
