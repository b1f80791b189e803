"""One request through LiteLLM or google-genai. Each SDK itself waits and tries again after a 429 or a time-out."""

import base64
import json
from typing import Any

from lifelog_core.errors import LifelogError
from lifelog_core.settings import Settings

GENAI = "genai/"
_MOST_REPLY_TOKENS = 4096
_RETRIES = 2


class ServiceError(LifelogError):
    """Its message is ours, since the service's own may quote what was sent."""


def complete(
    settings: Settings, task: str, data: str, schema: dict[str, Any], temperature: float, jpeg: bytes | None = None
) -> tuple[str, int]:
    """The reply, and the tokens that it cost."""
    model = settings.llm_model or ""
    task += f"\nReply with one JSON object of this schema:\n{json.dumps(schema, ensure_ascii=False)}"
    try:
        text, tokens = (_genai if model.startswith(GENAI) else _litellm)(
            settings, task, data, schema, temperature, jpeg
        )
    except ImportError:
        raise ServiceError("a language model needs the `cloud` extra: start with `uv run --extra cloud`") from None
    except Exception as error:
        status = getattr(error, "status_code", None) or getattr(error, "code", None)
        told = f" ({status})" if isinstance(status, int) else ""
        raise ServiceError(f"the language model {model} failed with {type(error).__name__}{told}") from None
    return text, tokens or (len(task) + len(data) + len(text)) // 3


def _litellm(
    settings: Settings, task: str, data: str, schema: dict[str, Any], temperature: float, jpeg: bytes | None
) -> tuple[str, int]:
    import litellm

    litellm.suppress_debug_info = True
    local = settings.llm_api_base and (settings.llm_model or "").startswith("openai/")
    content: Any = data
    if jpeg:
        shown = {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}
        content = [{"type": "text", "text": data}, {"type": "image_url", "image_url": shown}]
    reply: Any = litellm.completion(
        settings.llm_model or "",
        [{"role": "system", "content": task}, {"role": "user", "content": content}],
        api_base=settings.llm_api_base,
        # A local server wants no key, and must not be sent the one in OPENAI_API_KEY.
        api_key=settings.llm_api_key or ("none" if local else None),
        response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
        temperature=temperature,
        max_tokens=_MOST_REPLY_TOKENS,
        timeout=settings.llm_timeout,
        max_retries=_RETRIES,
        drop_params=True,
    )
    return reply.choices[0].message.content or "", getattr(getattr(reply, "usage", None), "total_tokens", 0)


def _genai(
    settings: Settings, task: str, data: str, schema: dict[str, Any], temperature: float, jpeg: bytes | None
) -> tuple[str, int]:
    from google import genai
    from google.genai import types

    http = types.HttpOptions(
        base_url=settings.llm_api_base,
        timeout=int(settings.llm_timeout * 1000),
        retry_options=types.HttpRetryOptions(attempts=_RETRIES + 1),
    )
    config = types.GenerateContentConfig(
        system_instruction=task,
        response_mime_type="application/json",
        response_json_schema=schema,
        temperature=temperature,
    )
    with genai.Client(api_key=settings.llm_api_key, http_options=http) as client:
        model = (settings.llm_model or "").removeprefix(GENAI)
        contents: Any = [types.Part.from_bytes(data=jpeg, mime_type="image/jpeg"), data] if jpeg else data
        reply = client.models.generate_content(model=model, contents=contents, config=config)
    return reply.text or "", (reply.usage_metadata and reply.usage_metadata.total_token_count) or 0
