"""Settings of the language model, which is optional."""

from pydantic import BaseModel, Field


class LlmSettings(BaseModel):
    llm_model: str | None = Field(
        None,
        description="A LiteLLM model such as `ollama_chat/qwen3:8b`, or `genai/gemini-2.5-flash` for google-genai.",
    )
    llm_api_base: str | None = Field(None, description="Where that model is served, if not by its provider.")
    llm_api_key: str | None = Field(None, repr=False, description="Its key. Else the provider's own variable is read.")
    llm_daily_tokens: int = Field(2_000_000, ge=0, description="The most tokens to spend in a day. 0 is no cap.")
    llm_timeout: float = Field(180, gt=0, description="Seconds to wait for one reply.")
