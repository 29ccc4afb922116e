import pytest

from kb.sources.chats.quotes import QUOTE_LETTERS, accepts, located

SOURCE = "Use **Redis** for `sessions`, not for orders. Totals must be >= 0.\n缓存统一使用内存数据库，不要落盘。"


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("use redis for sessions", "Use **Redis** for `sessions`"),
        ("Use Redis for sessions ... must be", "Use **Redis** for `sessions`, not for orders. Totals must be"),
        ("Totals must be >= 0", "Totals must be >= 0."),
        ("统一使用内存数据库", "统一使用内存数据库"),
        ("Use Redis for orders", None),
        ("Use Redis for sessions ... and for carts", None),
        ("Totals must be <= 0", None),
        ("Redis", None),
        ("...", None),
        ("", None),
    ],
)
def test_a_quote_is_found_by_its_words(quote, found):
    assert located(quote, SOURCE) == found


def test_a_long_quote_is_cut_at_a_word():
    source = " ".join(f"word{number}" for number in range(200))
    found = located(source, source)
    assert len(found) <= QUOTE_LETTERS and source.startswith(f"{found} ")


@pytest.mark.parametrize(
    ("words", "reply", "verdict"),
    [
        ("Yes.", "Yes. Do not forget the tests.", True),
        ("go with option B", "Let's go with option B", True),
        ("2", "2", True),
        ("好的", "好的，就这样", True),
        ("sounds good", "That sounds good, but not yet.", False),
        ("do that", "Please don’t do that", False),
        ("Yes", "Yes, and don't forget the tests.", True),
        ("Let's use Kafka", "Let's use Kafka.", True),
        ("Let's use RabbitMQ", "Let's use RabbitMQ.", False),
        ("Ok", "Ok. But no, that is too heavy for us.", False),
        ("fix the typo", "Now fix the typo", False),
    ],
)
def test_assent_is_judged_by_its_whole_sentence(words, reply, verdict):
    assert accepts(words, reply, "I suggest Kafka.") == verdict
