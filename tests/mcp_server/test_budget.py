"""No reply passes its budget, as a real tokenizer counts. GPT-2's is coarser than those of today's models."""

import json
import random
import string

import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from tokenizers import Tokenizer

from kb.mcp import replies
from kb.query.briefing.tokens import estimate
from tests.generated import ROOT
from tests.support.agents import in_this_process

ALPHABETS = [
    string.ascii_lowercase,
    string.ascii_letters + string.digits + "+/",
    string.hexdigits,
    string.printable[:95] + "\n",
    "qxzjvkwy",
    "aeiouy ",
    " \t\n",
    '"\\{}[]:,',
    "абвгдежзийклмнопрстуфхцчшщ ",
    "决定数据库服务订单退款龘鱻",
    "😀🧬🫠👩‍👩‍👧",
    ["ba", "ku", "zo", "fi", "ve", "gu", " "],
    [f"{word} " for word in (ROOT / "README.md").read_text("utf-8").split()],
]


@pytest.fixture(scope="module")
def count():
    file = hf_hub_download(
        "openai-community/gpt2", "tokenizer.json", local_dir=ROOT / ".pytest_cache/gpt2", token=False
    )
    tokenizer = Tokenizer.from_file(file).compile()
    return lambda text: len(tokenizer.encode(text).ids)


def noise(chance, length):
    return "".join(chance.choices(chance.choice(ALPHABETS), k=length))


@settings(max_examples=300)
@given(st.integers(), st.integers(100, 1500))
def test_the_estimate_is_never_below_the_count(count, seed, length):
    text = noise(random.Random(seed), length)
    assert count(text) <= estimate(text)


def test_the_estimate_wastes_less_than_half_of_a_budget_on_prose(count):
    text = (ROOT / "docs/reference/review.md").read_text("utf-8")
    assert count(text) < estimate(text) < 2 * count(text)


@pytest.fixture
def answering_once(monkeypatch):
    """An answer is cut to its budget afterwards, so one serves every budget and page."""
    answer, sheets = replies.answer, {}

    def remembered(asking, call):
        question = repr(replace(call, max_tokens=0, cursor=""))
        if question not in sheets:
            sheets[question] = answer(asking, call)
        return sheets[question]

    monkeypatch.setattr(replies, "answer", remembered)


def test_no_reply_passes_its_budget(shop, count, answering_once):
    chance = random.Random(1)
    record = "---\nid: r-{}\nkind: decision\ntitle: {}\nstatus: accepted\napplies_to: [orders/**]\n---\n\nOrders {}\n"
    titles = (json.dumps(f"Orders {noise(chance, 60)}", ensure_ascii=False) for _ in range(40))
    records = {f"decisions/r-{n}.md": record.format(n, title, noise(chance, 3000)) for n, title in enumerate(titles)}
    shop.knowledge.commit(records | {"decisions/broken.md": "no header"})
    shop.commit({f"orders/m{n}.py": f"def orders_{n}():\n    return save({noise(chance, 200)!r})\n" for n in range(20)})
    questions = [
        ("get_architecture_context", {"feature_description": "orders", "paths": ["orders"]}),
        ("search_knowledge", {"query": "orders", "top_k": 50}),
        *(("read_record", {"id": f"r-{number}"}) for number in range(3)),
        ("read_record", {"id": "龘" * 500}),
        ("why", {"target": "orders/app.py"}),
        ("impact", {"target": "orders"}),
        ("check_change", {"files": [{"path": "orders/x.py", "content": "import pymongo\n" * 300}]}),
        ("graph_query", {"service_id": "orders", "include_methods": True}),
        ("list_services", {}),
        ("code_search", {"query": "orders", "top_k": 30}),
        ("propose_decision", {"title": "龘" * 200, "decision": "Yes.", "why": "Because."}),
    ]
    with in_this_process(shop.path, allow_propose=True) as agent:

        @settings(max_examples=80)
        @given(st.sampled_from(questions), st.integers(20, 400) | st.integers(400, 6000))
        def keeps_to_it(question, budget):
            tool, arguments = question[0], question[1] | {"max_tokens": budget}
            for _ in range(2):
                result = agent.ask("call_tool", tool, arguments)
                reply = result.structured_content or {}
                assert (
                    not result.is_error or budget < 300 or "龘" in arguments.get("id", "") + arguments.get("title", "")
                )
                assert count(result.content[0].text) <= budget
                assert count(json.dumps(reply, ensure_ascii=False)) <= budget
                arguments["cursor"] = reply.get("next_cursor") or ""

        keeps_to_it()


def test_the_pages_together_are_the_whole_answer(agent):
    arguments = {"service_id": "orders", "include_methods": True}
    pages = list(agent.pages("graph_query", **arguments, max_tokens=350))
    assert len(pages) > 2
    assert all(page["cut"] in page["text"] for page in pages[:-1])
    whole = agent.call("graph_query", **arguments)
    assert whole["cut"] is None
    assert sorted(str(item) for page in pages for item in page["items"]) == sorted(map(str, whole["items"]))
