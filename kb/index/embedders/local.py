"""A sentence model in ONNX form, run on this machine."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from kb.base.user_settings import models_folder
from kb.index.embedders.embedder import Unavailable, Vectors

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER_FILE = "tokenizer.json"
_MOST_TOKENS = 256
_WORDS_PER_BATCH = 64


class LocalEmbedder:
    """`model` is a folder, or a name on the Hugging Face Hub."""

    def __init__(self, model: str | None) -> None:
        self.name = model or DEFAULT_MODEL
        # A relative path would be looked up in the scanned repository, which is not trusted.
        self._is_folder = (given := Path(self.name).expanduser()).is_absolute()
        self._folder = given if self._is_folder else models_folder() / self.name.replace("/", "--")

    @property
    def identity(self) -> str | None:
        model = self._model_file()
        if model is None or not (self._folder / _TOKENIZER_FILE).is_file():
            return None
        # The default is pinned to a revision. Any other may be replaced under the same name.
        version = (
            _DEFAULT_REVISION if self.name == DEFAULT_MODEL else f"{model.stat().st_size} {model.stat().st_mtime_ns}"
        )
        return f"{self.name} {version}"

    def install(self) -> None:
        if self.identity:
            return
        if self._is_folder:
            raise Unavailable(f"{self._folder} must hold {_TOKENIZER_FILE} and one of: {', '.join(_MODEL_FILES)}.")
        if not (self._download(_TOKENIZER_FILE) and any(map(self._download, _MODEL_FILES))):
            raise Unavailable(f"{self.name} has no {_TOKENIZER_FILE}, or no model in ONNX form.")

    def embed(self, texts: Sequence[str], *, patient: bool) -> Vectors:
        import numpy as np

        model = self._model
        if len(texts) == 1:
            return np.stack([model.embed(texts[0])])
        # A quantised model's result depends on what shares its batch, so each text runs alone and the cores share them.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.stack(list(pool.map(model.embed, texts)))

    def embed_words(self, words: Sequence[str], *, patient: bool) -> Vectors:
        """In batches: a word alone takes five times as long, and its batch moves its vector only a little."""
        import numpy as np

        model = self._model
        tokens = list(map(model.tokens, words))
        # The closing mark is over a quarter of the work. The default model was measured to do as well without it.
        if self.name == DEFAULT_MODEL:
            tokens = [ids[:-1] for ids in tokens]
        by_length = defaultdict(list)
        for place, ids in enumerate(tokens):
            by_length[len(ids)].append(place)
        size = _WORDS_PER_BATCH if model.takes_batches else 1
        batches = [alike[start : start + size] for alike in by_length.values() for start in range(0, len(alike), size)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rows = np.concatenate(list(pool.map(lambda batch: model.run([tokens[place] for place in batch]), batches)))
        return rows[np.argsort(np.concatenate(batches))]

    @cached_property
    def _model(self) -> "_Model":
        try:
            return _loaded(self._model_file(), self._folder / _TOKENIZER_FILE, self.identity)
        except Exception as error:
            # Neither library has a class of its own for all its failures.
            mend = "Check its files." if self._is_folder else "Delete that folder, and `kb index` downloads it again."
            raise Unavailable(f"The model in {self._folder} cannot be loaded: {error}", mend) from error

    def _model_file(self) -> Path | None:
        return next((path for name in _MODEL_FILES if (path := self._folder / name).is_file()), None)

    def _download(self, name: str) -> bool:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import errors, hf_hub_download

        revision = _DEFAULT_REVISION if self.name == DEFAULT_MODEL else None
        try:
            hf_hub_download(self.name, name, revision=revision, local_dir=self._folder, token=False)
        except errors.RemoteEntryNotFoundError:
            return False
        except Exception as error:
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise Unavailable(
                f"The model {self.name} could not be downloaded: {reason}",
                "Search works without it, by words alone. Try `kb index` again when huggingface.co can be reached,",
                "or name a folder that holds the model with `kb config embedding_model /path/to/folder`.",
            ) from error
        return True


class _Model:
    def __init__(self, model: Path | None, tokenizer: Path) -> None:
        import tokenizers

        # Loading is most of what a search costs, and the two halves can share the cores.
        with ThreadPoolExecutor(1) as pool:
            compiled = pool.submit(lambda: tokenizers.Tokenizer.from_file(tokenizer).compile())
            self._session = _open_session(model)
        self._tokenizer = compiled.result()
        self._truncation = tokenizers.Truncation(_MOST_TOKENS)
        # A size that is left open has a name.
        self.takes_batches = not any(isinstance(given.shape[0], int) for given in self._session.get_inputs())

    def embed(self, text: str) -> Vectors:
        vector: Vectors = self.run([self.tokens(text)])[0]
        return vector

    def tokens(self, text: str) -> Sequence[int]:
        return self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids

    def run(self, texts: Sequence[Sequence[int]]) -> Vectors:
        """The texts must have the same number of tokens."""
        import numpy as np

        ids = np.array(texts, dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {given.name: known[given.name] for given in self._session.get_inputs()})[0]
        pooled: Vectors = output.mean(axis=1) if output.ndim == 3 else output
        return pooled


@lru_cache(maxsize=1)
def _loaded(model: Path | None, tokenizer: Path, identity: str | None) -> _Model:
    """A server keeps its model from one question to the next, until that is replaced."""
    return _Model(model, tokenizer)


def _open_session(model: Path | None) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
