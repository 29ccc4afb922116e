import pytest

from kb.base.errors import KbError
from kb.records.ids import Known, make_id, resolve
from kb.records.layout import FLAT_FOLDER_LIMIT, Placer

KNOWN = [
    Known("use-postgresql-7f3a9c", "ADR-12", "services/orders/adr/0012.md"),
    Known("use-redis-02be41", "ADR-12", "services/billing/adr/0012.md"),
    Known("drop-soap-11aa22", "ADR-3", "docs/adr/0003.md"),
]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("use-p", 0), ("orders/ADR-12", 0), ("billing/adr-0012", 1), ("adr3", 2), ("3", 2), ("11aa22", 2)],
)
def test_a_record_is_found_by_prefix_number_or_ending(name, expected):
    assert resolve(name, KNOWN) == KNOWN[expected].id


@pytest.mark.parametrize("name", ["use", "ADR-12"])
def test_an_ambiguous_name_lists_the_candidates(name):
    with pytest.raises(KbError) as error:
        resolve(name, KNOWN)
    assert [hint.split()[0] for hint in error.value.hints] == [KNOWN[0].id, KNOWN[1].id]


def test_a_wrong_name_suggests_a_near_one():
    with pytest.raises(KbError) as error:
        resolve("drop-saop", KNOWN)
    assert error.value.hints == ("Did you mean drop-soap-11aa22?",)


@pytest.mark.parametrize(
    ("title", "slug"),
    [("Éviter l'état ../global", "eviter-letat-global"), ("使用缓存", "decision"), ("x" * 99, "x" * 48)],
)
def test_an_id_is_safe_as_a_file_name(title, slug):
    assert make_id(title, "a.md").rpartition("-")[0] == slug


def test_a_taken_id_gets_a_longer_ending():
    first = make_id("Use Redis", "a.md")
    assert make_id("Use Redis", "a.md", {first})[:-1] == first


def test_a_full_folder_spills_into_sub_folders():
    placer = Placer([])
    depths = [placer.record_path(f"record-{number}").count("/") for number in range(FLAT_FOLDER_LIMIT + 2)]
    assert depths == [1] * FLAT_FOLDER_LIMIT + [2, 2]
