"""The owner's Google Cloud credentials, for Chirp and for Gemini through Vertex AI."""

from typing import Any

from lifelog_core.errors import LifelogError


def credentials() -> Any:
    import google.auth
    from google.auth.exceptions import DefaultCredentialsError

    try:
        return google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])[0]
    except DefaultCredentialsError:
        raise LifelogError("No Google Cloud credentials: run `gcloud auth application-default login`") from None
