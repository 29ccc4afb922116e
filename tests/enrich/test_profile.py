import pytest

from kb.sources import stack
from tests.enrich.script import enrich, forget_caches, pages, text_of

ONLY = ("--only", "profile")
PROFILE, SKILLS = "Technical profile", "Skills that the dependencies show"


def test_the_profile_changes_with_the_stack_and_not_with_each_commit(shop):
    enrich(shop, *ONLY)
    page = pages(shop, "profile")[PROFILE]
    assert {"language:python", "technology:postgresql", "technology:flask", "area:web-apis"} <= set(page["tags"])
    assert "**Flask** (`flask` in `orders/requirements.txt`)" in text_of(shop, page)
    shop.kb("approve", "--all")
    shop.commit({"admin/requirements.txt": "flask==3.1\n", "admin/main.py": "", "vendor/x/go.mod": "module x\n"})
    assert enrich(shop, *ONLY) == {}
    shop.commit({"admin/requirements.txt": "pandas\n"})
    assert enrich(shop, *ONLY) == {PROFILE: "changed"}


def test_an_unreadable_manifest_is_named_and_takes_nothing_away(shop):
    shop.commit({"ui/package.json": '{"dependencies": {"react": "19"}}'})
    enrich(shop, *ONLY)
    shop.kb("approve", "--all")
    shop.commit({"ui/package.json": '{"dependencies": {'})
    result = shop.json("enrich", *ONLY)
    assert (result["changes"], [one["file"] for one in result["problems"]]) == ([], ["ui/package.json"])


def test_skills_cite_real_dependencies_and_are_not_reworded_by_another_clone(shop, model):
    enrich(shop, *ONLY)
    page = pages(shop, "profile")[SKILLS]
    assert page["grounding"] == "model"
    assert text_of(shop, page).endswith("\n\n- **Relational modelling**: `psycopg`")
    shop.kb("approve", "--all")
    forget_caches(shop)
    assert (enrich(shop, *ONLY), len(model.requests)) == ({}, 1)


@pytest.mark.parametrize(
    ("package", "names"),
    [
        ("psycopg2-binary", ["PostgreSQL"]),
        ("StackExchange.Redis", ["Redis"]),
        ("org.springframework.kafka:spring-kafka", ["Spring", "Kafka"]),
        ("ioredis", ["Redis"]),
        ("pymongo", ["MongoDB"]),
        ("boto3", ["AWS"]),
        ("@slack/bolt", []),
        ("go.etcd.io/bbolt", []),
        ("redistribute", []),
        ("react-icons", []),
    ],
)
def test_packages_show_their_technologies(package, names):
    assert [named.name for named in stack.shown_by_package(package)] == names
