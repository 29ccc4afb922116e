"""Vectors from an OpenAI-compatible server."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kb.base.errors import KbError
from kb.index.embedders.embedder import Unavailable, Vectors

if TYPE_CHECKING:
    import openai


class EndpointEmbedder:
    def __init__(self, url: str, model: str | None, key_variable: str) -> None:
        if not model:
            raise KbError("embedding_url is set, but no model is.", "Name one with `kb config embedding_model NAME`.")
        self.name = model
        self.identity = f"{url.rstrip('/')} {model}"
        self._url = url
        self._key_variable = key_variable

    def install(self) -> None:
        """The server has the model."""

    def embed(self, texts: Sequence[str], *, patient: bool) -> Vectors:
        import numpy as np
        import openai

        try:
            # Plain numbers are the one encoding that every compatible server speaks.
            reply = client.embeddings.create(model=self.name, input=list(texts), encoding_format="float")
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

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        # Left to itself, the client would send OPENAI_* variables that are meant for the user's own application.
        withheld = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
        try:
            key = (os.environ | withheld).get(self._key_variable)
            return openai.OpenAI(base_url=self._url, api_key=key or "none")
        finally:
            os.environ.update(withheld)

    def _refusal(self, error: "openai.APIStatusError") -> Unavailable:
        if error.status_code in (401, 403):
            # Such a reply may quote the key.
            return Unavailable("The embedding server refused the key.", f"kb reads it from ${self._key_variable}.")
        detail = error.message.replace(self._client.api_key, "…")[:300]
        return Unavailable(f"The embedding server failed: {detail}", "Check `kb config embedding_model`.")
