"""What kb reads from a decision's words."""

import pytest

from kb.check.verify.stances import stances_of
from kb.check.verify.subjects import Subject
from kb.check.verify.technologies import names_with
from kb.records.summary import Summary

NAMES = names_with([("npm", "left-pad"), ("npm", "history"), ("pypi", "tenacity")])


def read(title, body=""):
    header = Summary(id="one", kind="decision", title=title, file="decisions/one.md")
    stances = stances_of(Subject(header, body), NAMES)
    chosen = {one.technology.name for one in stances if one.verdict == "chosen"}
    return chosen, {one.technology.name for one in stances if one.is_against}


@pytest.mark.parametrize(
    ("words", "chosen", "against"),
    [
        ("Use PostgreSQL for orders; we rejected MongoDB.", {"PostgreSQL"}, {"MongoDB"}),
        ("We use httpx instead of requests.", {"httpx"}, {"requests"}),
        ("We will move orders from MongoDB to Postgres 16.", {"PostgreSQL"}, {"MongoDB"}),
        ("We chose [Vitest](https://vitest.dev) over Jest and Mocha.", {"Vitest"}, {"Jest", "Mocha"}),
        ("Replace **Moment.js** with `date-fns`.", {"date-fns"}, {"Moment.js"}),
        ("We will not use Redux/MobX.", set(), {"Redux", "MobX"}),
        ("Kafka was considered but is too heavy.", set(), {"Kafka"}),
        ("Use tenacity for retries. Never use `left-pad`.", {"tenacity"}, {"left-pad"}),
        ("Although Celery was first considered, Dramatiq will be used.", {"Dramatiq"}, {"Celery"}),
        ("An alternative that we rejected: moving it all to Nuxt.", set(), set()),
        ("We may use Kafka later.", set(), set()),
        ("We reject requests that have no history.", set(), set()),
        ("Store text rather than PostgreSQL enums.", set(), set()),
        ("Do not use Axios directly.", set(), set()),
    ],
)
def test_a_sentence(words, chosen, against):
    assert read("A choice", words) == (chosen, against)


def test_an_option_is_rejected_and_the_objection_to_it_rejects_nothing():
    body = "It is settled.\n\n## Rejected\n\n- Option 2: Kafka: heavier than NATS\n- Polling a table in MySQL"
    assert read("Use RabbitMQ", body) == ({"RabbitMQ"}, {"Kafka"})


def test_a_losing_variant_does_not_reject_the_winner():
    assert read("Use Prettier-ESLint", "Yes.\n\n## Rejected\n\n- ESLint with defaults")[1] == set()
