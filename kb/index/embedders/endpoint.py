"""Vectors from an OpenAI-compatible server."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kb.base.errors import KbError
from kb.index.embedders.embedder import Unavailable, Vectors, changed_size

if TYPE_CHECKING:
    import openai

# Many servers take far fewer than the specification allows.
_WORDS_PER_REQUEST = 64


class EndpointEmbedder:
    def __init__(self, url: str, model: str | None, key_variable: str) -> None:
        if not model:
            raise KbError("embedding_url is set, but no model is.", "Name one with `kb config embedding_model NAME`.")
        self.name = model
        self.identity = f"{url.rstrip('/')} {model}"
        self._url = url
        self._key_variable = key_variable
        # The client insists on a key, although a local server needs none.
        self._key = os.environ.get(key_variable) or "no-key-was-set"
        self._clients: dict[bool, openai.OpenAI] = {}

    def install(self) -> None:
        """The server has the model."""

    def embed(self, texts: Sequence[str], *, patient: bool) -> Vectors:
        import numpy as np
        import openai

        try:
            # Plain numbers are the one encoding that every compatible server speaks.
            reply = self._client(patient).embeddings.create(model=self.name, input=list(texts), encoding_format="float")
            rows = {row.index: row.embedding for row in reply.data}
            vectors = np.array([rows[index] for index in range(len(texts))], dtype=np.float32)
        except openai.APIStatusError as error:
            raise self._refusal(error) from error
        except openai.APIError as error:
            raise Unavailable(
                f"The embedding server did not answer: {error}", "Check `kb config embedding_url`."
            ) from error
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Unavailable("The embedding server's reply does not hold one vector for each text.") from error
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise Unavailable("The embedding server's reply holds no usable vectors.")
        return vectors

    def embed_words(self, words: Sequence[str], *, patient: bool) -> Vectors:
        import numpy as np

        starts = range(0, len(words), _WORDS_PER_REQUEST)
        parts = [self.embed(words[start : start + _WORDS_PER_REQUEST], patient=patient) for start in starts]
        if len({part.shape[1] for part in parts}) > 1:
            raise changed_size()
        return np.concatenate(parts)

    def _client(self, patient: bool) -> "openai.OpenAI":
        import openai

        if patient not in self._clients:
            # Left to itself, the client would send OPENAI_* variables that are meant for the user's own application.
            withheld = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
            seconds, retries = (120, 4) if patient else (10, 0)
            try:
                client = openai.OpenAI(base_url=self._url, api_key=self._key, timeout=seconds, max_retries=retries)
            finally:
                os.environ.update(withheld)
            self._clients[patient] = client
        return self._clients[patient]

    def _refusal(self, error: "openai.APIStatusError") -> Unavailable:
        if error.status_code in (401, 403):
            # Such a reply may quote the key.
            return Unavailable("The embedding server refused the key.", f"kb reads it from ${self._key_variable}.")
        detail = error.message.replace(self._key, "…")[:300]
        return Unavailable(f"The embedding server failed: {detail}", "Check `kb config embedding_model`.")
