"""Arguments that several tools take."""

from typing import Annotated

from pydantic import Field

Since = Annotated[str | None, Field(description="First day: YYYY-MM-DD, `today` or `yesterday`.")]
Until = Annotated[str | None, Field(description="Last day, included whole.")]
Kinds = Annotated[
    list[str] | None, Field(description="Only these kinds of episode, such as chat, conversation, meeting.")
]
Offset = Annotated[int, Field(ge=0, description="For the next page: the value that the last reply gave.")]
