"""How like a question a passage of code is, judged from the vectors of its words."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from kb.index.code.bags import Bag, bag_of, words_in
from kb.index.code.chunks import Chunk
from kb.index.code.word_vectors import WordVectors
from kb.index.embedders import Embedder
from kb.index.embedders.embedder import Vectors, changed_size, unit_length

_LONGEST_QUESTION = 2000
_MOST_ASKED_WORDS = 24
# What the best match of each word counts for, beside the cosine of the whole.
_WORD_BY_WORD = 0.7
# A word of this weight in a passage counts half.
_HALF_WEIGHT = 0.4
_NEAR_A_WORD, _NEAR_THE_WHOLE = 8, 24
_WORDS_FOR_THE_CENTRE = 4096
_WORDS_AT_ONCE = 1024


class Likeness:
    def __init__(
        self, question: str, embedder: Embedder, vectors: WordVectors, vocabulary: Mapping[str, int], passages: int
    ) -> None:
        """`vocabulary` tells how many of the passages have each word. At least one word must have a vector."""
        self._vectors = vectors
        self._known = [word for word in vocabulary if word in vectors]
        # Lone words all lean one way. What tells them apart is what is left without that.
        self._centre = vectors.of(self._known[:: len(self._known) // _WORDS_FOR_THE_CENTRE + 1]).mean(axis=0)
        words = sorted(set(words_in(question)), key=lambda word: (vocabulary.get(word, 0), word))[:_MOST_ASKED_WORDS]
        unseen = vectors.missing(words)
        whole = unit_length(embedder.embed([question[:_LONGEST_QUESTION]], patient=False))
        if whole.shape[1:] != self._centre.shape:
            raise changed_size()
        made = unit_length(embedder.embed_words(unseen, patient=False)) if unseen else whole[:0]
        self._unseen = dict(zip(unseen, made, strict=True))
        # The whole question, and then each of its words.
        self._asked = np.concatenate([whole, self._directions(words)])
        rarity = np.array([math.log(1 + passages / (1 + vocabulary.get(word, 0))) for word in words])
        self._shares = rarity / (rarity.sum() or 1)

    @cached_property
    def near_words(self) -> list[dict[str, float]]:
        """For the whole question and for each word of it, the code's nearest words, with what each is worth."""
        blocks = (self._known[start : start + _WORDS_AT_ONCE] for start in range(0, len(self._known), _WORDS_AT_ONCE))
        cosines = np.concatenate([self._cosines(self._centred(self._vectors.of(block))) for block in blocks])

        def nearest(column: Vectors, count: int, worth: float) -> dict[str, float]:
            places = np.argpartition(-column, min(count, len(column)) - 1)[:count]
            return {self._known[place]: worth * float(column[place]) for place in places if column[place] > 0}

        whole, *each = cosines.T
        by_word = [nearest(one, _NEAR_A_WORD, share) for one, share in zip(each, self._shares, strict=True)]
        return [*by_word, *({word: worth} for word, worth in nearest(whole, _NEAR_THE_WHOLE, 0.25).items())]

    def closeness(self, chunks: Sequence[Chunk]) -> list[float | None]:
        """None for a passage most of whose words have no vectors yet."""
        bags = list(map(bag_of, chunks))
        words = [word for word in set().union(*bags) if word in self._vectors or word in self._unseen]
        places = {word: place for place, word in enumerate(words)}
        directions = self._directions(words)
        cosines = self._cosines(directions)

        def of_bag(bag: Bag) -> float | None:
            held = [word for word in bag if word in places]
            if 2 * len(held) <= len(bag):
                return None
            rows, weights = [places[word] for word in held], np.array([bag[word] for word in held], np.float32)
            passage = unit_length(np.einsum("w,wd->d", np.sqrt(weights), directions[rows]))
            best = (cosines[rows, 1:] * (weights / (weights + _HALF_WEIGHT))[:, None]).max(axis=0)
            return float(np.vecdot(passage, self._asked[0]) + _WORD_BY_WORD * np.vecdot(best, self._shares))

        return list(map(of_bag, bags))

    def _directions(self, words: Sequence[str]) -> Vectors:
        rows = np.empty((len(words), len(self._centre)), np.float32)
        seen = [place for place, word in enumerate(words) if word not in self._unseen]
        rows[seen] = self._vectors.of([words[place] for place in seen])
        for word in self._unseen.keys() & words:
            rows[words.index(word)] = self._unseen[word]
        return self._centred(rows)

    def _centred(self, rows: Vectors) -> Vectors:
        return unit_length(rows - self._centre)

    def _cosines(self, directions: Vectors) -> Vectors:
        # Not `@`, whose threads go on spinning afterwards and slow the rest of the search.
        cosines: Vectors = np.vecdot(directions[:, None], self._asked)
        return cosines
