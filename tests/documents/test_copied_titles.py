import pytest

from tests.documents.scanning import record, scan
from tests.support.repos import Repo


def titles(*names, title="Record architecture decisions"):
    return [found.title for found in scan({f"docs/adr/{name}.md": record(title) for name in names}).decisions]


def test_a_heading_copied_from_a_neighbour_gives_way_to_the_files_name():
    found = scan({f"docs/adr/{name}.md": record("Cache prices") for name in ("0001-use-postgresql", "0002-caching")})
    assert [one.title for one in found.decisions] == ["Use PostgreSQL", "Cache prices"]
    (warning,) = found.warnings
    assert warning.path == "docs/adr/0001-use-postgresql.md"
    assert "0002-caching.md" in warning.message


def test_the_first_keeps_a_heading_that_fits_no_name():
    assert titles("0001-adrs", "0002-use-sqs") == ["Record architecture decisions", "Use sqs"]


@pytest.mark.parametrize(
    "names",
    [
        ("0001-hosting",),
        ("0001", "0002"),
        ("0001-hosting", "0002-hosting"),
        ("0001-record-decisions", "0002-decisions-again"),
        ("api/0001-hosting", "web/0001-mail"),
    ],
)
def test_a_heading_stands_unless_it_is_both_repeated_and_at_odds_with_the_name(names):
    assert titles(*names) == ["Record architecture decisions"] * len(names)


def test_an_edit_elsewhere_in_the_copy_leaves_its_record_fresh_and_a_new_heading_is_proposed(tmp_path):
    repo, copy = Repo.create(tmp_path / "code"), "docs/adr/0002-use-postgresql.md"
    repo.commit({"docs/adr/0001-cache-prices.md": record("Cache prices"), copy: record("Cache prices")})
    repo.settle()
    repo.commit({copy: record("Cache prices", more="## Consequences\n\nUpkeep.")})
    assert (repo.record(copy)["title"], repo.record(copy)["stale"]) == ("Use PostgreSQL", False)
    repo.replace(copy, "# Cache prices", "# Move orders")
    assert repo.record(copy)["stale"]
    assert repo.rescan()[copy] == "changed"
