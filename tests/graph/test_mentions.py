from tests.support.pages import page
from tests.support.repos import Repo
from tests.systems.reading import compose


def test_a_title_names_a_service_with_code_and_a_spec_keeps_to_those_that_it_lists(tmp_path):
    repo = Repo.create(tmp_path / "game")
    repo.commit(compose("engine", "web", gateway="nginx") | {"engine/main.py": "", "web/main.py": ""})
    repo.settle()
    repo.knowledge.commit(
        page("flat", "Engine: no layers", "The web has many opinions on this.")
        | page("toll", "Use a payment gateway")
        | page("hints", "Hints", "It is called by `web`.", kind="spec", services=["engine"])
    )
    assert repo.json("show", "hints")["services"] == ["engine"]
    assert repo.json("why", "web/main.py")["results"] == []
    assert repo.json("impact", "gateway")["decisions"] == []
    assert [one["id"] for one in repo.json("why", "engine/main.py")["results"]] == ["flat"]
