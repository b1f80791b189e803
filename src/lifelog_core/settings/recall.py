"""Settings of the index and search."""

from pydantic import BaseModel, Field


class RecallSettings(BaseModel):
    embedding_model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", description="The model that embeds text."
    )
