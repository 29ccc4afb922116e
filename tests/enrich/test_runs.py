"""What holds for every stage."""

from tests.enrich.script import DESIGN, enrich, forget_caches, pages
from tests.support.agents import in_this_process
from tests.support.model_server import REFUSAL


def test_a_second_run_proposes_nothing_and_calls_no_model(shop, model):
    shop.kb("scan")
    assert len(enrich(shop)) == 8
    refs, calls = shop.refs(), len(model.requests)
    assert "Nothing new to propose" in shop.kb("enrich").out
    shop.kb("scan")
    assert (shop.refs(), len(model.requests)) == (refs, calls)
    shop.kb("approve", "--all")
    assert enrich(shop) == {}
    assert len(model.requests) == calls


def test_only_a_working_model_takes_back_what_a_model_made(shop, model):
    enrich(shop)
    shop.kb("approve", "--all")
    shop.replace(DESIGN, "Prices are kept in whole cents.", "Prices vary.")
    shop.commit({"orders/requirements.txt": "flask\n"})
    script, model.answer = model.answer, lambda agent, text: REFUSAL
    forget_caches(shop)
    assert enrich(shop, "--no-model") == enrich(shop, status=2) == {}
    model.answer = script
    assert enrich(shop) == {
        "Keep prices in whole cents": "removed",
        "Skills that the dependencies show": "removed",
    }


def test_the_limit_is_shared_between_stages_and_a_dry_run_writes_nothing(shop):
    shop.settle()
    refs = shop.refs()
    assert len(enrich(shop, "--dry-run")) == 5
    assert shop.refs() == refs
    result = shop.json("enrich", "--limit", "4")
    assert sorted(change["kind"] for change in result["changes"]) == ["decision", "gap", "industry", "profile"]
    assert (result["held_back"], shop.json("enrich", "--limit", "4")["touched"]) == (1, [])
    shop.kb("approve", "--all")
    assert list(enrich(shop).values()) == ["new"]


def test_an_older_clone_proposes_nothing(shop):
    shop.commit({"web/requirements.txt": "flask\npandas\n"})
    enrich(shop, "--only", "profile")
    shop.kb("approve", "--all")
    shop.git("reset", "--hard", "HEAD~")
    result = shop.json("enrich")
    assert (result["changes"], "Pull first" in result["held"]) == ([], True)
    assert enrich(shop, "--only", "profile", "--force") == {"Technical profile": "changed"}


def test_no_default_query_returns_what_a_model_or_a_look_up_said(shop, model, wiki):
    shop.kb("scan")
    enrich(shop, "--lookup")
    unstated = [
        one for kind in ("term", "profile") for one in pages(shop, kind).values() if one["grounding"] != "structural"
    ]
    assert {one["grounding"] for one in unstated} == {"model", "external"}
    shop.kb("approve", "--all")
    words = "dropshipping chargeback relational modelling orders"
    queries = [["list"], ["list", "--kind=term"], ["list", "--kind=profile"], ["search", words], ["context", words]]
    queries += [["why", "orders/requirements.txt"], ["why", "orders"], ["impact", "orders"], ["graph"]]
    answers = [shop.kb(command, "--json", *rest).out for command, *rest in queries]
    with in_this_process(shop.path) as agent:
        for tool in agent.ask("list_tools").tools:
            given = {"query": words, "task": words, "target": "orders", "path": "orders"}
            required = tool.input_schema.get("required", [])
            if tool.annotations.read_only_hint and set(required) <= given.keys():
                answers.append(str(agent.call(tool.name, **{name: given[name] for name in required})))
    assert len(answers) > len(queries) + 2
    assert [one["id"] for one in unstated if one["id"] in "".join(answers)] == []
    assert "dropshipping-" in shop.kb("search", "--grounding=model", words).out


def test_a_stage_that_did_not_run_has_no_count(shop):
    counts = shop.json("enrich", "--only", "decisions", "--dry-run")["counts"]
    assert counts == {"design_documents": 1, "code_files": None, "dropped_findings": 0}
