import pytest

from kb.query.governance.comments import comments_in
from tests.support.repos import Repo
from tests.support.samples import MONGO, POSTGRES, QUEUE, adr
from tests.support.shop import SHOP

MAIL = """\
import smtplib


# Slow, see ADR-3.
@retried
def send():
    return 1


def store():
    note = "ADR-3"
    return 2  # as decided in adr-0001


def other():
    return 3
"""


def numbers(repo, *arguments):
    return [one["number"] or one["id"] for one in repo.json("why", *arguments)["results"]]


def test_it_gives_the_contracts_shape_with_how_it_applies_and_what_it_replaced(approved):
    (result,) = approved.json("why", "services/orders/db.py")["results"]
    assert approved.record(POSTGRES).items() <= result.items()
    assert [(one["by"], one["match"]) for one in result["applies"]] == [("applies_to", "services/orders/db.py")]
    assert [one["id"] for one in result["replaced"]] == [approved.id(MONGO)]
    text = approved.kb("why", "services/orders/db.py").out
    assert "Refunds need a transaction" in text and "replaced Keep orders in MongoDB (ADR-1)" in text


def test_paths_start_from_the_current_folder_may_be_folders_and_need_not_exist(approved, decide):
    decide("all-services", applies_to=["services/**"])
    decide("any-python", applies_to=["*.py"])
    inside = Repo(approved.path / "services")
    everything = ["ADR-2", "all-services", "any-python"]
    for target in ("orders/db.py", "orders", ".", "..", str(approved.path / "services/orders"), "orders/db.py:1"):
        assert numbers(inside, target) == everything
    assert numbers(inside, "billing/new.py") == ["all-services", "any-python"]
    assert numbers(inside, "billing") == numbers(approved, "services/billing/") == ["all-services"]
    assert numbers(inside, "../README.md") == []
    assert "outside this repository" in inside.kb("why", "../../elsewhere.py", status=2).err
    assert "names no line" in inside.kb("why", "orders/db.py:0", status=2).err


def test_a_rules_own_paths_count_less_its_exceptions(approved, decide):
    decide("no-print", rules=[{"forbid_pattern": "print", "applies_to": "web/**", "except": "web/cli.py"}])
    assert approved.json("why", "web/app.py")["results"][0]["applies"][0]["by"] == "rule"
    assert numbers(approved, "web/cli.py") == []


def test_a_line_or_a_symbol_takes_only_the_comments_that_are_about_it(approved):
    approved.write({"mail.py": MAIL})
    assert numbers(approved, "mail.py") == ["ADR-3", "ADR-2"]
    assert numbers(approved, "mail.py:7") == numbers(approved, "send") == ["ADR-3"]
    assert numbers(approved, "mail.py:16") == []
    (result,) = approved.json("why", "mail.py:store")["results"]
    assert (result["applies"][0]["line"], result["applies"][0]["through"]) == (12, approved.id(MONGO))
    assert "Did you mean" in approved.kb("why", "mail.py:stor", status=2).err
    assert "Did you mean" in approved.kb("why", "stor").err


def test_the_ways_to_name_a_decision(approved):
    record_id = approved.id(QUEUE)
    names = [record_id, f"kb: {record_id[-6:]}", "ADR 3", "(ADR-003)", "adr/0003", "ADR #3.", "[ADR-3]", QUEUE]
    for name in [*names, f"https://example.org/shop/blob/main/{QUEUE}", "ADR-99/ADR-3"]:
        approved.write({"a.go": f"// See {name}\n"})
        assert numbers(approved, "a.go") == ["ADR-3"], name
    for name in ("ADR-30", "RFC 3", "step 3", "quadr-3", "billing/ADR-3", "ADR-3.1", record_id[-6:]):
        approved.write({"a.go": f"// See {name}\n"})
        assert numbers(approved, "a.go") == [], name


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", 'get("http://no")\n/* yes */'),
        ("a.rs", "fn no<'a>(x: &'a str) {\n} // yes, it's so"),
        ("a.py", 'x = """# no"""\n"""yes"""'),
        ("a.sql", "SELECT '-- no'\n-- yes"),
        ("a.yaml", "url: a#no\nb: 1 # yes"),
        ("a.md", "# no\n<!-- yes -->"),
        ("Dockerfile", "FROM no\n# yes"),
    ],
)
def test_comments_are_told_from_strings(path, text):
    (comment,) = comments_in(path, text)
    assert comment.line == 2 and "yes" in comment.text


def test_a_number_that_folders_share_means_the_one_filed_above_the_code(repo):
    own = "billing/docs/adr/0003-round-down.md"
    repo.commit({own: adr("3. Round down", "We will round down."), "billing/a.py": "# ADR-3", "web/a.py": "# ADR-3"})
    repo.settle()
    for path, source in (("billing/a.py", own), ("web/a.py", QUEUE)):
        assert [one["id"] for one in repo.json("why", path)["results"]] == [repo.id(source)]


def test_a_successor_takes_over_unless_it_says_where_it_applies(approved, decide):
    decide("third-store", supersedes=[approved.id(POSTGRES)])
    (result,) = approved.json("why", "services/orders/db.py")["results"]
    assert (result["id"], [one["number"] for one in result["replaced"]]) == ("third-store", ["ADR-2", "ADR-1"])
    decide("third-store", supersedes=[approved.id(POSTGRES)], applies_to=["web/**"])
    assert numbers(approved, "services/orders/db.py") == []


def test_a_comment_that_leads_nowhere_is_pointed_out(approved, decide):
    decide("loop-one", supersedes=["loop-two"])
    decide("loop-two", supersedes=["loop-one"])
    approved.write({"a.py": "# loop-one"})
    answer = approved.json("why", "a.py")
    assert answer["results"] == [] and "no longer holds" in answer["notes"][0]


def test_a_service_is_governed_by_what_lists_it_names_it_or_is_filed_in_it(repo):
    repo.commit(SHOP | {"web/docs/adr/0009-render-on-the-server.md": adr("9. Render on the server", "We will.")})
    repo.settle()
    repo.kb("new", "Listed", "--decision", "So.", "--service", "web")
    repo.kb("new", "Named", "--decision", "The web service is stateless.")
    repo.kb("new", "Narrow", "--decision", "The web service has one.", "--applies-to", "web/other.py")
    titles = {one["title"] for one in repo.json("why", "web/app.py")["results"]}
    assert titles == {"Listed", "Named", "Render on the server"}


def test_only_what_was_reviewed_governs(scanned):
    assert numbers(scanned, "services/orders/db.py") == []
    assert scanned.json("why", "--pending", "services/orders/db.py")["results"][0]["pending"]


def test_what_cannot_be_read_is_a_problem_and_the_rest_is_served(approved, decide):
    decide("bad-pattern", applies_to=["services/orders/\\"])
    approved.write({"services/orders/db.py": b"\0\0\0\1binary"})
    answer = approved.json("why", "services/orders/db.py")
    assert len(answer["results"]) == 1
    assert {one["file"] for one in answer["problems"]} == {"decisions/bad-pattern.md", "services/orders/db.py"}


def test_a_link_out_of_the_repository_is_not_followed(approved, tmp_path):
    (tmp_path / "outside.py").write_text("# ADR-3")
    (approved.path / "link.py").symlink_to(tmp_path / "outside.py")
    assert numbers(approved, "link.py") == numbers(approved, ".")[1:] == []


def test_a_bare_repository_answers_from_its_source_branch(approved):
    approved.commit({"mail.py": MAIL})
    bare = approved.clone("bare", "--bare")
    assert numbers(bare, "mail.py:7") == ["ADR-3"] and numbers(bare, "services") == ["ADR-2"]


def test_a_limit_says_whether_there_is_more(approved, decide):
    decide("all-services", applies_to=["services/**"])
    assert approved.json("why", "-n", "1", "services/orders/db.py")["more"] is True
    assert approved.json("why", "-n", "2", "services/orders/db.py")["more"] is False
    assert "And 1 other decision." in approved.kb("why", "-n", "1", "services/orders/db.py").err


def test_in_a_folder_unreadable_code_is_named_and_a_picture_is_not(approved):
    approved.write({"services/orders/logo.png": b"\0\1\0\0\xff", "services/orders/broken.py": b"\0\1\0\0\xff"})
    assert [one["file"] for one in approved.json("why", "services")["problems"]] == ["services/orders/broken.py"]
