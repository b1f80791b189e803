"""Text as vectors, by a model on this machine or by any LiteLLM provider."""

import functools
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lifelog_core.errors import LifelogError
from lifelog_resources.home import Home
from lifelog_resources.models import converted, is_cached

Vectors = NDArray[np.float32]
PROVIDER_PREFIX = "litellm:"


class Embedder(Protocol):
    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One row of unit length for each text."""


def embedder(home: Home) -> Embedder:
    """For `home.shared`. Downloads a local model on first use."""
    name = home.settings.embedding_model
    if name.startswith(PROVIDER_PREFIX):
        return ProviderEmbedder(name.removeprefix(PROVIDER_PREFIX), home.settings.embedding_api_base)
    return LocalEmbedder(converted(name))


def is_at_hand(home: Home) -> bool:
    """Whether `embedder` needs no download."""
    name = home.settings.embedding_model
    return name.startswith(PROVIDER_PREFIX) or is_cached(name)


def unit(vectors: NDArray[Any]) -> Vectors:
    floats = vectors.astype(np.float32)
    scaled: Vectors = floats / np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9)
    return scaled


class TextEncoder:
    """A converted BERT-family model with its tokenizer."""

    _BATCH_TOKENS = 768

    def __init__(self, folder: Path, max_tokens: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        self._typed = _read_json(folder / "source_config.json").get("type_vocab_size", 0) > 1
        try:
            self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=min(_cores(), 4))
        except (RuntimeError, ValueError) as error:
            raise LifelogError(f"The model in {folder} is not a text encoder that loads: {error}") from None

    def pooled(self, inputs: Sequence[str] | Sequence[tuple[str, str]], pooling: str) -> Vectors:
        """`pooling` is `mean`, `first`, or `pooler` for the model's own layer over the first token."""
        encoded = [
            self.tokenizer.encode(*one) if isinstance(one, tuple) else self.tokenizer.encode(one) for one in inputs
        ]
        rows: dict[int, Vectors] = {}
        # Texts of like length go together, since a batch is padded to its longest.
        waiting = sorted(range(len(encoded)), key=lambda at: -len(encoded[at].ids))
        done = 0
        while done < len(waiting):
            batch = waiting[done : done + max(1, self._BATCH_TOKENS // len(encoded[waiting[done]].ids))]
            done += len(batch)
            types = [encoded[at].type_ids for at in batch] if self._typed else None
            output = self._model.forward_batch([encoded[at].ids for at in batch], token_type_ids=types)
            states = np.array(output.pooler_output if pooling == "pooler" else output.last_hidden_state)
            for at, state in zip(batch, states, strict=True):
                length = len(encoded[at].ids) if pooling == "mean" else 1
                rows[at] = state if pooling == "pooler" else state[:length].mean(axis=0)
        return np.stack([rows[at] for at in range(len(encoded))])


@functools.lru_cache(maxsize=4)
def text_encoder(folder: Path, max_tokens: int) -> TextEncoder:
    """Loaded once in a process, whichever home asks."""
    return TextEncoder(folder, max_tokens)


class LocalEmbedder:
    def __init__(self, folder: Path) -> None:
        limit = _read_json(folder / "sentence_bert_config.json").get("max_seq_length") or 256
        self._encoder = text_encoder(folder, min(limit, 256))
        first = _read_json(folder / "1_Pooling/config.json").get("pooling_mode_cls_token")
        self._pooling = "first" if first else "mean"
        prompts = _read_json(folder / "config_sentence_transformers.json").get("prompts") or {}
        if "e5" in folder.name.split("-"):  # That family is trained with these, and its files do not say so.
            prompts = {"query": "query: ", "document": "passage: "}
        self._prompts = {True: prompts.get("query", ""), False: prompts.get("document", "")}

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        return unit(self._encoder.pooled([self._prompts[query] + text for text in texts], self._pooling))


class ProviderEmbedder:
    _BATCH = 96  # The lowest limit among the common providers.

    def __init__(self, model: str, api_base: str | None) -> None:
        self._model, self._api_base = model, api_base

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        try:
            import litellm
        except ImportError:
            raise LifelogError("A `litellm:` embedding model needs the `cloud` extra: uv sync --extra cloud") from None
        litellm.suppress_debug_info = True
        rows = []
        for at in range(0, len(texts), self._BATCH):
            batch = list(texts[at : at + self._BATCH])
            try:
                reply = litellm.embedding(
                    self._model,
                    batch,
                    api_base=self._api_base,
                    timeout=10 if query else 120,
                    max_retries=0 if query else 2,
                )
            except Exception as error:  # Its message may quote the text that was sent.
                raise LifelogError(f"The embedding model {self._model} failed with {type(error).__name__}") from None
            if len(reply.data) != len(batch):
                raise LifelogError(f"The embedding model {self._model} left some texts without a vector")
            rows += [item["embedding"] for item in sorted(reply.data, key=lambda item: item["index"])]
        return unit(np.array(rows))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
