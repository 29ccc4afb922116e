"""Search by words: any text is a valid question, exact names win, and the current decision comes first."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, adr

PHRASES = {
    "src/auth": "Tokens are checked in src/auth and nowhere else.",
    "std::vector": "Buffers are a std::vector.",
    "C++": "The engine is written in C++ today.",
    "C#": "The tools are written in C# today.",
    "--dry-run": "Each script takes --dry-run.",
    "retry budget": "Clients obey maxRetryBudget.",
    "9c1e0b7d9c1e0b7d9c1e0b7d9c1e0b7d9c1e0b7d": "We pin 9c1e0b7d9c1e0b7d9c1e0b7d9c1e0b7d9c1e0b7d.",
    "数据库": "我们决定把订单保存在关系型数据库里。",
    "鍵": "暗号の鍵は金庫に置きます。",
    "캐시": "가격은 캐시에서 읽습니다.",
    "ОЧЕРЕДЬ": "Письма идут через очередь.",
    "कतार": "संदेश कतार से जाते हैं।",
    "ฐานข้อมูล": "เราเก็บคำสั่งซื้อในฐานข้อมูลเดียว",
    "securite": "La sécurité passe avant tout.",
}
DECOY = "The auth code in src is std practice: a vector of C files, on a dry run."


def test_identifiers_and_words_of_any_script_are_found(repo):
    paths = {query: f"docs/adr/00{number}-choice.md" for number, query in enumerate(PHRASES, 20)}
    repo.commit({paths[query]: adr("A choice", text) for query, text in PHRASES.items()})
    repo.commit({CACHE: adr("Auth, std, vector and src", DECOY, DECOY)})
    repo.settle()
    assert {query: repo.search("--", query)[0] for query in PHRASES} == paths


def test_no_text_is_an_invalid_question(approved):
    @settings(max_examples=40)
    @given(st.text(min_size=1).filter(str.strip) | st.text("\"'():[]*^~-+\\/ ANDOR", min_size=1).filter(str.strip))
    def ask(text):
        assert QUEUE in approved.search("--lexical", "--", f"{text} shoppers")
        assert approved.json("search", "--lexical", "--", text)["problems"] == []

    ask()
    assert "nothing to search for" in approved.kb("search", " ", status=2).err
    assert "-n" in approved.kb("search", "-n", "0", "orders", status=2).err


def test_the_current_decision_ranks_above_the_one_it_replaced(approved):
    for question in ("why did we leave MongoDB?", "Keep orders in MongoDB", "where is a fixed schema", "MongoDB"):
        assert approved.search(question)[:2] == [
            POSTGRES,
            MONGO,
        ]
    current, replaced = approved.json("search", "orders")["results"]
    assert (current["current"], replaced["current"], replaced["superseded_by"]) == (True, False, [current["id"]])
    assert f"replaced by {current['id']}" in approved.kb("search", "orders").out


def test_what_is_asked_for_by_name_comes_first_even_if_it_was_replaced(approved):
    for name in ("ADR-0001", "adr 1", approved.id(MONGO), MONGO, "journal_commit_interval", "what did ADR-1 say?"):
        assert approved.search(name)[:2] == [MONGO, POSTGRES]


def test_a_mere_proposal_retires_nothing(approved):
    approved.kb("new", "Send mail directly", "-m", "No queue.", "--supersedes", "ADR-3", "--status", "proposed")
    record = approved.record(QUEUE)
    assert (record["current"], record["superseded_by"]) == (True, [approved.id("Send mail directly")])
    assert approved.search("shoppers") == [QUEUE]


def test_a_hit_shows_status_date_source_and_a_snippet(approved):
    assert approved.kb("search", "--lexical", "shoppers").out.splitlines()[1:3] == [
        f"   accepted · 2024-06-25 · ADR-3 · {QUEUE}",
        "   We will hand every message to a queue, and a worker will deliver it to the",
    ]
    assert (
        "journal_commit_interval must stay low"
        in approved.json("search", "journal_commit_interval")["results"][0]["snippet"]
    )


def test_the_whole_source_is_covered_as_it_stands_now(approved):
    assert approved.search("dead letters") == []
    approved.replace(QUEUE, "It needs some upkeep.", "Somebody must watch the dead letters.")
    assert approved.search("dead letters") == [QUEUE]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {MONGO, POSTGRES, QUEUE}),
        (["--kind", "decision", "--status", "superseded"], {MONGO}),
        (["--status", "superseded", "--status", "Accepted", "--until", "2024-03"], {MONGO, POSTGRES}),
        (["--since", "2024"], {POSTGRES, QUEUE}),
        (["--since", "2024-06-25", "--until", "2024-06-25"], {QUEUE}),
        (["--service", "orders"], {POSTGRES}),
        (["--service", "mailer"], {QUEUE}),
        (["--tag", "messaging"], {QUEUE}),
        (["--scope", "meta"], {QUEUE}),
        (["--grounding", "model"], {CACHE}),
        (["--current"], {POSTGRES, QUEUE}),
    ],
)
def test_filters_narrow_search_and_list_alike(approved, options, expected):
    approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    approved.edit_record(CACHE, "grounding: stated", "grounding: model")
    approved.edit_record(QUEUE, "scope: technical", "scope: meta\ntags: [Messaging]\nservices: [mailer]")
    assert set(approved.search(*options, "orders mail prices")) == set(approved.records(*options)) == expected


def test_readers_answer_as_of_a_commit_or_a_day(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-01-10T12:00:00")
    repo.commit({})
    repo.git("tag", "v1")
    repo.settle()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-03-10T12:00:00")
    repo.commit({CACHE: CACHE_TEXT, QUEUE: None})
    repo.settle()
    for then in ("knowledge~1", "2025-01-10", "v1"):
        assert repo.search("--at", then, "prices shoppers") == [QUEUE]
        assert not repo.records("--at", then)[QUEUE]["stale"]
    assert repo.search("--at", "2025-03-10", "prices shoppers") == [CACHE]
    assert repo.records("--at", "2020-01-01") == repo.records("--at", "0001-01-01") == {}
    assert "neither a commit nor a date" in repo.kb("list", "--at", "03/04/2025", status=2).err


def test_an_undated_record_shows_the_day_git_first_saw_it(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2021-05-06T12:00:00")
    repo.commit({"docs/adr/0004-prices.md": adr("Cache prices", "We will cache prices.", date=None)})
    monkeypatch.delenv("GIT_AUTHOR_DATE")
    repo.git("mv", "docs/adr/0004-prices.md", CACHE)
    repo.commit({})
    repo.settle()
    assert (repo.record(CACHE)["date"], repo.record(CACHE)["first_seen"]) == (None, "2021-05-06")
    assert "first seen 2021-05-06" in repo.kb("search", "prices").out
