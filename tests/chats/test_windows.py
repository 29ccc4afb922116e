import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from kb.sources.chats.conversation import Turn
from kb.sources.chats.windows import windows_in

NOON = datetime.datetime(2026, 3, 2, 12, tzinfo=datetime.UTC)


def turns(*said):
    """Each is a role, a text and minutes after noon."""
    return [
        Turn(role=role, text=text, key=str(place), time=NOON + datetime.timedelta(minutes=minutes))
        for place, (role, text, minutes) in enumerate(said)
    ]


conversations = st.lists(
    st.tuples(
        st.sampled_from(["human", "assistant", "tool", "injected"]),
        st.integers(1, 500).map(lambda words: " ".join(f"w{number}" for number in range(words))),
        st.integers(0, 100),
    ),
    max_size=12,
).map(lambda said: turns(*said))


def test_a_pause_ends_a_window_and_the_next_begins_with_the_reply_that_it_answers():
    said = turns(("human", "Which queue?", 0), ("assistant", "I suggest SQS.", 1), ("human", "Yes.", 45))
    assert [window.text for window in windows_in(said, 2000)] == [
        "PERSON: Which queue?\n\nASSISTANT: I suggest SQS.",
        "ASSISTANT: I suggest SQS.\n\nPERSON: Yes.",
    ]


def test_an_agent_that_works_for_long_makes_no_pause():
    said = turns(("human", "Go on.", 0), ("assistant", "Done.", 50), ("human", "Good.", 55))
    assert len(list(windows_in(said, 2000))) == 1


def test_pasted_code_gives_way_to_a_mark_and_its_error():
    pasted = 'It fails:\n```\nTraceback (most recent call last):\n  File "a.py", line 1, in f\nKeyError: total\n```'
    (window,) = windows_in(turns(("human", pasted, 0), ("tool", "output", 0), ("injected", "rules", 0)), 2000)
    assert window.text == "PERSON: It fails:\n[stack trace: 3 lines]\nKeyError: total"


@settings(max_examples=40)
@given(conversations)
def test_windows_fit_and_hold_every_word_that_the_person_typed(said):
    windows = list(windows_in(said, 2000))

    assert all(len(window.text) <= 2000 for window in windows)
    read = [word for window in windows for act in window.acts for word in act.text.split()]
    assert read == [word for turn in said if turn.role == "human" for word in turn.text.split()]


@settings(max_examples=40)
@given(conversations)
def test_a_conversation_that_goes_on_keeps_its_earlier_windows(said):
    before, after = list(windows_in(said[:-1], 2000)), list(windows_in(said, 2000))
    assert before[:-1] == after[: len(before[:-1])]


@settings(max_examples=40)
@given(conversations)
def test_halves_are_smaller_and_lose_nothing(said):
    for window in windows_in(said, 2000):
        if halves := window.halves():
            assert all(half.acts and len(half.text) < len(window.text) for half in halves)
            assert {word for half in halves for word in half.text.split()} == set(window.text.split())
