"""Pictures and text in one embedding space, by a SigLIP checkpoint that NumPy runs.

Each layer's weights are read from the checkpoint as they are needed, so no model stays in memory.
"""

import contextlib
import functools
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor

from lifelog_core.errors import LifelogError
from lifelog_resources.models import hub_file, hub_folder, settings_of
from lifelog_resources.models.embedder import Vectors, unit

_FILES = ("config.json", "tokenizer.model", "model.safetensors")
_DEFAULTS = {"num_hidden_layers": 12, "num_attention_heads": 12, "image_size": 224, "patch_size": 16}
"""Those of the base model, which its `config.json` leaves out."""
_TEXT_TOKENS = 64
_NORM_EPSILON = 1e-6


def _folder(name: str) -> Path:
    return folder if (folder := Path(name).expanduser()).is_dir() else hub_folder(name)


def is_downloaded(name: str) -> bool:
    return all((_folder(name) / file).exists() for file in _FILES)


class Siglip:
    """`name` is a folder or a hub repository, which is downloaded on first use."""

    def __init__(self, name: str) -> None:
        self._name, self._folder = name, _folder(name)
        for file in (file for file in _FILES if not (self._folder / file).exists()):
            if self._folder != hub_folder(name):
                raise LifelogError(f"The model {name} has no {file}")
            hub_file(name, file)

    def embed_picture(self, picture: Image.Image) -> Vectors:
        with self._tower("vision") as tower:
            side, patch = tower.config["image_size"], tower.config["patch_size"]
            scaled = picture.convert("RGB").resize((side, side), Image.Resampling.BILINEAR)
            pixels = np.asarray(scaled, np.float32) / 127.5 - 1
            grid = pixels.reshape(side // patch, patch, side // patch, patch, 3)
            patches = grid.transpose(0, 2, 4, 1, 3).reshape(-1, 3 * patch * patch)
            states = tower.norm("post_layernorm", tower.encode(tower.linear("embeddings.patch_embedding", patches)))
            return unit(tower.pooled_by_probe(states))

    def embed_text(self, text: str) -> Vectors:
        with self._tower("text") as tower:
            # It was trained on lower case, padded to one length, and reads its last place whatever stands there.
            pieces = _tokenizer(self._folder / "tokenizer.model")
            tokens = [*pieces.encode(unicodedata.normalize("NFC", text).lower())[: _TEXT_TOKENS - 1], pieces.eos_id()]
            tokens += [pieces.pad_id()] * (_TEXT_TOKENS - len(tokens))
            states = tower.encode(tower.rows("embeddings.token_embedding.weight", tokens))
            return unit(tower.linear("head", tower.norm("final_layer_norm", states[-1])))

    @contextlib.contextmanager
    def _tower(self, side: str) -> Iterator["_Tower"]:
        try:
            config = _DEFAULTS | settings_of(self._folder, "config.json")[f"{side}_config"]
            with safe_open(self._folder / "model.safetensors", "numpy") as tensors:
                yield _Tower(tensors, f"{side}_model", config)
        except (KeyError, ValueError, TypeError, OSError, SafetensorError) as error:
            raise LifelogError(f"The model {self._name} is not a SigLIP 2 checkpoint that loads: {error}") from None


@functools.lru_cache(maxsize=1)
def _tokenizer(path: Path) -> Any:
    return SentencePieceProcessor(model_file=str(path))


class _Tower:
    """The transformer of one side. States have a row for each patch or token."""

    def __init__(self, tensors: Any, prefix: str, config: dict[str, Any]) -> None:
        self._tensors, self._prefix, self.config = tensors, prefix, config

    def _weights(self, name: str) -> Any:
        return self._tensors.get_tensor(f"{self._prefix}.{name}").astype(np.float32, copy=False)

    def rows(self, name: str, numbers: list[int]) -> Any:
        table = self._tensors.get_slice(f"{self._prefix}.{name}")
        return np.concatenate([table[number : number + 1] for number in numbers]).astype(np.float32)

    def linear(self, name: str, states: Any) -> Any:
        weight = self._weights(f"{name}.weight")
        return states @ weight.reshape(len(weight), -1).T + self._weights(f"{name}.bias")

    def norm(self, name: str, states: Any) -> Any:
        centred = states - states.mean(-1, keepdims=True)
        scaled = centred / np.sqrt(centred.var(-1, keepdims=True) + _NORM_EPSILON)
        return scaled * self._weights(f"{name}.weight") + self._weights(f"{name}.bias")

    def encode(self, embedded: Any) -> Any:
        states = embedded + self._weights("embeddings.position_embedding.weight")
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layers.{number}"
            normed = self.norm(f"{layer}.layer_norm1", states)
            attended = self._attend(*(self.linear(f"{layer}.self_attn.{part}_proj", normed) for part in "qkv"))
            states += self.linear(f"{layer}.self_attn.out_proj", attended)
            states += self._feed_forward(f"{layer}.mlp", self.norm(f"{layer}.layer_norm2", states))
        return states

    def pooled_by_probe(self, states: Any) -> Any:
        """One row for a picture: what a learned query attends to among its patches."""
        weights, biases = (np.split(self._weights(f"head.attention.in_proj_{part}"), 3) for part in ("weight", "bias"))
        inputs = (self._weights("head.probe")[0], states, states)
        projected = (rows @ weight.T + bias for rows, weight, bias in zip(inputs, weights, biases, strict=True))
        pooled = self.linear("head.attention.out_proj", self._attend(*projected))
        return (pooled + self._feed_forward("head.mlp", self.norm("head.layernorm", pooled)))[0]

    def _attend(self, *projections: Any) -> Any:
        heads = self.config["num_attention_heads"]
        queries, keys, values = (rows.reshape(len(rows), heads, -1).transpose(1, 0, 2) for rows in projections)
        scores = queries @ keys.transpose(0, 2, 1) / queries.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = shares @ values / shares.sum(-1, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(queries.shape[1], -1)

    def _feed_forward(self, name: str, states: Any) -> Any:
        wide = self.linear(f"{name}.fc1", states)
        gelu = 0.5 * wide * (1 + np.tanh(0.7978845608 * wide * (1 + 0.044715 * wide * wide)))
        return self.linear(f"{name}.fc2", gelu)
