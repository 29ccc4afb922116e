import shutil

from hypothesis import given, settings
from hypothesis import strategies as st

from kb.base.user_settings import cache_folder
from kb.portfolio.folder import portfolio_folder
from kb.portfolio.marked_lines import key_for, merged, without_marks
from tests.support.portfolio import decision, page


def test_the_profile_cites_its_evidence_and_is_stable(person, shop):
    shop.commit(page("industry", "trade", "Retail <b>") | page("industry", "guess", "Mining", grounding="model"))
    text = person.json("profile")["markdown"]
    assert "- Its code uses PostgreSQL, Flask (`shop/service-cartservice`)." in text
    assert "## Industries\n\n- Retail \\<b\\> (`shop/trade`)." in text
    assert "Mining" not in text and not person.json("profile")["changed"]
    assert "- Mining, unverified (`shop/guess`)." in person.kb("profile", "--unverified").out


def test_a_persons_text_edits_and_deletions_survive(person, shop):
    person.kb("profile")
    path = portfolio_folder() / "profile.md"
    lines = [line for line in path.read_text().splitlines() if "Its system has" not in line]
    text = (
        "\n".join(lines).replace("Its code uses", "I built it with").replace("## Industries", "Café.\n\n## Industries")
    )
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    shop.commit(decision("queue", "Use Kafka for events") | {"graph/datastore/main.yaml": None})
    person.project("tool", decision("cli", "Parse options with argparse"))
    text = person.json("profile")["markdown"]
    assert "I built it with PostgreSQL" in text and "It has 4 decisions" in text and "Its system has" not in text
    assert text.index("Café.") < text.index("### tool") < text.index("## Industries")
    assert "Café.\r\n" in path.read_bytes().decode("utf-16")
    person.kb("profile", "--out", "me.md")
    assert without_marks((person.path / "me.md").read_text("utf-16")) == text


def test_another_file_keeps_its_text_and_an_unreadable_one_is_left(person, shop):
    person.write({"README.md": "# Hello\n", "odd.md": b"one\ntwo\0" + b"x" * 99})
    person.kb("profile", "--out", "README.md")
    assert person.read("README.md").startswith("# Hello\n\n# Profile")
    assert "odd.md:2:" in person.kb("profile", "--out", "odd.md", status=2).err
    assert person.read("odd.md").startswith("one\ntwo\0")


def test_a_models_statement_needs_evidence_and_is_marked(person, shop, model):
    said = {
        "The project keeps its orders in PostgreSQL.": ["orders"],
        "The project is famous.": ["nowhere"],
        "The project is tidy.": [],
        "The project streams orders through Kafka.": ["orders"],
        "The project serves 9000 shops.": ["orders"],
        "The project shows that the developer mastered PostgreSQL.": ["orders"],
        "Designed an order store.": ["orders"],
    }
    model.answer = lambda agent, text: {"highlights": [{"text": one, "evidence": ids} for one, ids in said.items()]}
    result = person.json("profile")
    worded = [line for line in result["markdown"].splitlines() if "by a model" in line]
    assert worded == ["- The project keeps its orders in PostgreSQL (`shop/orders`). *Worded by a model.*"]
    assert "Left out 6 statements" in result["notes"][0]
    assert not person.json("profile")["changed"] and not person.json("profile", "--no-model")["changed"]
    assert len(model.requests) == 1 and model.texts()[0].startswith("<evidence-")
    shop.commit({"decisions/orders.md": None})
    assert "by a model" not in person.json("profile", "--no-model")["markdown"]


def test_an_unreachable_project_keeps_its_highlights(person, depot):
    highlights = person.json("profile")["markdown"].partition("## Skills")[0]
    depot.path.rename(depot.path.with_name("away"))
    shutil.rmtree(cache_folder())
    result = person.json("profile")
    assert result["markdown"].startswith(highlights) and "depot" in result["problems"][0]["file"]


@settings(max_examples=60)
@given(st.lists(st.sets(st.integers(0, 11)), min_size=1, max_size=4))
def test_whatever_came_before_the_file_holds_the_wanted_lines_in_order(states):
    text = "Mine.\n"
    for state in states:
        lines = {0: "# Top"} | {n: f"- item {n}" if n % 4 else f"## Part {n}" for n in range(1, 12)}
        numbers = sorted({0, *state, *(n - n % 4 for n in state)})
        wanted = {key_for(number): lines[number] for number in numbers}
        text = merged(text, wanted, lambda key, line: False)
        assert [line for line in without_marks(text).split("\n") if line] == ["Mine.", *wanted.values()]
        assert merged(text, wanted, lambda key, line: False) == text and "\n\n\n" not in text
