"""Settings of the index and search."""

from pydantic import BaseModel, Field


class RecallSettings(BaseModel):
    embedding_model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        min_length=1,
        description="The model that embeds text: a hub name or folder, or `litellm:NAME` to send text to a provider.",
    )
    embedding_api_base: str | None = Field(None, description="Where a `litellm:` embedding model is served.")
    reranker_model: str = Field(
        "none",
        description="A cross-encoder to reorder answers to English questions: a hub name or folder, or `none`.",
    )
