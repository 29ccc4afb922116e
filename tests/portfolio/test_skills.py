from tests.support.portfolio import decision, page


def skills(person, *options):
    return {skill["name"]: skill for skill in person.json("skills", *options)["skills"]}


def test_a_skill_has_its_weight_projects_and_evidence(person, depot):
    found = skills(person)
    postgres = found["PostgreSQL"]
    assert (postgres["weight"], postgres["project_count"]) == (3.0, 2)
    assert [(one["repo"], one["id"], one["through"]) for one in postgres["evidence"]] == [
        ("depot", "service-cart", "npm:pg"),
        ("shop", "datastore-main", ""),
        ("shop", "orders", ""),
        ("shop", "service-cartservice", "pypi:psycopg2"),
    ]
    assert (found["Python"]["kind"], found["Web APIs"]["project_count"]) == ("language", 2)
    assert "cartservice (pypi:psycopg2)" in person.kb("skills", "postgres").out
    assert "Did you mean Flask?" in person.kb("skills", "flsk", status=2).err


def test_only_what_holds_and_was_verified_counts(person):
    person.project(
        "tool",
        page("profile", "profile", "Technical profile", tags=["language:csharp", "technology:next-js"]),
        decision("old", "Use Redis", status="superseded"),
        decision("idea", "Use NATS", status="proposed"),
        decision("guess", "Use Kafka", grounding="model"),
    )
    assert set(skills(person)) == {"C#", "Next.js", "Web front ends"}
    assert skills(person, "--unverified")["Kafka"]["evidence"][0]["unverified"]


def test_an_unreachable_project_is_named_and_served_as_last_read(person, depot):
    before = skills(person)
    depot.path.rename(depot.path.with_name("away"))
    assert "linked repository depot" in person.kb("skills").err
    assert skills(person) == before
