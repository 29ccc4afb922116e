"""Keys for turns that have no id of their own, or none that every layout of their tool holds."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.values import key_of


def keyed(chat: Chat, turns: Iterable[Turn]) -> Iterator[Turn]:
    """A prompt without a key is known by its words, and what follows by that prompt and its place after it."""
    prompt = key_of(chat.tool, chat.id)
    prompts: Counter[str] = Counter()
    since_prompt: Counter[str] = Counter()
    for turn in turns:
        if turn.key:
            key = prompt = turn.key
            since_prompt.clear()
        elif turn.role == "human":
            words = key_of(*turn.text.split())
            prompts[words] += 1
            key = prompt = key_of(chat.tool, chat.id, words, prompts[words])
            since_prompt.clear()
        else:
            # After a rewind, another answer or plan in the same place is another act.
            asked = turn.question.text if turn.question else ""
            name = key_of(asked, turn.text) if turn.role in ("answer", "plan") else turn.role
            since_prompt[name] += 1
            key = key_of(prompt, name, since_prompt[name])
        yield replace(turn, key=key)
