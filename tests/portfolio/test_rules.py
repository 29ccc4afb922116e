import random

import pytest

from kb.portfolio.digest import Item, Sign
from kb.portfolio.matching import match_items
from kb.portfolio.mentions import stance_of
from kb.portfolio.rules import match_of, profiled


def item(project, title, rejected="", name="one", **keys):
    stance = stance_of(title, "", rejected)
    signs = tuple(Sign("technology", *named) for named in sorted(stance.taken))
    refuses = tuple(named.name for named in stance.refused)
    return Item(project=project, id=name, title=title, signs=signs, refuses=refuses, **{"kind": "decision"} | keys)


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("Use Postgres for orders", "Use MySQL for orders", "different"),
        ("Use PostgreSQL for orders", "Use MySQL for reports", None),
        ("Use PostgreSQL for orders", "Use Kafka for orders", None),
        ("Cache sessions", "Never cache sessions", "different"),
        ("Use Kafka", "Use NATS instead of Kafka", "different"),
        ("Use GitHub Actions for pipelines", "GitHub Actions is our CI/CD runner", "related"),
        ("Run batch jobs on AWS", "Buy certificates from AWS", None),
        ("Keep logs for 30 days", "Keep logs for 90 days", "related"),
    ],
)
def test_titles_are_linked_by_what_they_say(one, other, kind):
    links = match_items([item("a", one), item("b", other)], dry=True).links
    assert [link.kind for link in links] == [kind] * bool(kind)


def test_a_proposal_is_not_decided_differently_and_a_common_name_links_nothing():
    items = [item("a", "Use Redis for sessions"), item("b", "Use MySQL for sessions", status="proposed")]
    items += [item(project, "app", name="app", kind="service") for project in "ab"]
    assert match_items(items, dry=True).links == []


def test_a_plain_word_or_a_rejected_option_is_no_technology_taken_up():
    stance = stance_of("Express errors as values, in React", "We react to each click. No Redis.", "- Vue: too new")
    assert [[named.name for named in side] for side in stance] == [["React"], ["Vue"]]


def test_the_work_and_the_links_grow_with_the_projects_not_their_square():
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfgklmnprt", k=6)) for _ in range(12)]

    def matched(count):
        titles = ("Record architecture decisions", *(None,) * 4)
        items = [
            item(f"p{project}", title or " ".join(chance.sample(words, 3)), name=f"d{number}")
            for project in range(count)
            for number, title in enumerate(titles)
        ]
        return match_items(items, dry=True)

    few, many = matched(25), matched(100)
    assert many.compared < 6 * few.compared
    assert len(many.links) <= 3 * 500
    assert len({end for link in many.links for end in link.between if end.endswith("/d0")}) > 95


def test_the_pieces_of_a_technologys_name_are_not_shared_words():
    one, other = item("shop", "PostgreSQL backups"), item("depot", "PostgreSQL roles")
    match = match_of(profiled(one), profiled(other), None)
    assert (match.origin, match.evidence) == ("technology", "both take up PostgreSQL")
