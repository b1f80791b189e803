"""The models and stores that an asset's function can ask for by name.

A model is loaded at its first use. So a run with nothing new loads none, and a model that cannot be loaded fails only
the partitions that need it.
"""

from collections.abc import Callable, Sequence
from functools import partial

import dagster as dg
import numpy as np

from lifelog_assets.index.pictures import PictureModel
from lifelog_assets.runs import home_resource
from lifelog_core.errors import LifelogError
from lifelog_resources.graph.building import build_graph
from lifelog_resources.graph.reader import GraphReader
from lifelog_resources.graph.tables import GraphBuild
from lifelog_resources.home import Home
from lifelog_resources.index.writer import IndexWriter
from lifelog_resources.llm import LanguageModel
from lifelog_resources.models.embedder import Vectors, embedder
from lifelog_resources.speech.backend import chosen_backend
from lifelog_resources.speech.diarizer import Diarizer, chosen_diarizer


class EmbeddingModel:
    """The embedding model of the settings, which can work ahead on the texts of several days."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._ahead: dict[str, Vectors] = {}

    def embed_ahead(self, texts: Sequence[str]) -> None:
        """Keep these texts' vectors for `embed`, in place of those kept before."""
        self._ahead = dict(zip(texts, self.embed(texts), strict=True)) if texts else {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if all(text in self._ahead for text in texts):
            return np.stack([self._ahead[text] for text in texts])
        return self._home.shared(embedder).embed(texts)


class GraphStore:
    """The graph's database, for the assets that build and read it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def build(self) -> tuple[GraphBuild, Callable[[], None]]:
        """Build a new graph aside. Returns its figures, and the call that makes it the current one."""
        return build_graph(self._home)

    def reader(self) -> GraphReader:
        return self._home.shared(GraphReader)


def _diarizer_or_cause(home: Home) -> Diarizer | str:
    """The cause is kept like the model, since a download is slow to fail and should not be tried for each day."""
    try:
        return chosen_diarizer(home)
    except LifelogError as error:
        return str(error)


def _loader(load: Callable[[Home], object]) -> Callable[[Home], object]:
    return lambda home: partial(home.shared, load)


def _resource(description: str, create: Callable[[Home], object]) -> dg.ResourceDefinition:
    @dg.resource(description=description, required_resource_keys={"home"})
    def resource(context: dg.InitResourceContext) -> object:
        return create(context.resources.home)

    return resource


RESOURCES = {
    "home": home_resource,
    "speech_model": _resource("Loads speech to text, by `asr_backend` and `asr_model`.", _loader(chosen_backend)),
    "speaker_model": _resource("Loads the diarizer, by `diarizer` and `voice_model`.", _loader(_diarizer_or_cause)),
    "embedding_model": _resource("Text as vectors, by `embedding_model`.", EmbeddingModel),
    "picture_model": _resource("Pictures as vectors, by `picture_model`.", PictureModel),
    "language_model": _resource("Summaries and facts, by `llm_model`.", lambda home: home.shared(LanguageModel)),
    "search_index": _resource("The LanceDB table of windows.", lambda home: home.shared(IndexWriter)),
    "graph": _resource("The LadybugDB graph of facts.", GraphStore),
}
