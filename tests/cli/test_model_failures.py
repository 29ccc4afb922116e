"""A model that cannot be used is never taken for one that found nothing."""

from tests.support.model_server import ModelServer, error
from tests.support.samples import adr


def test_verify_is_not_clean_when_the_model_was_stopped(repo):
    decision = adr("1. Calls", "Our days with httpx are over.")
    repo.commit({"requirements.txt": "httpx\n", "docs/adr/0001-calls.md": decision})
    repo.settle()
    with ModelServer(lambda agent, text: error(401, "That key is wrong.")) as server:
        server.configure()
        assert "Stopped" in repo.kb("verify", "--json", status=2).err
        repo.kb("verify", "--no-model")
