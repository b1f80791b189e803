"""Arguments that several tools take."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from lifelog_core.sources import kind_names

_one_or_many = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

Since = Annotated[str | None, Field(description="First day: YYYY-MM-DD, or words such as `last week`.")]
Until = Annotated[str | None, Field(description="Last day, included whole.")]
Kinds = Annotated[
    list[str] | None,
    _one_or_many,
    Field(description=f"Only these kinds of episode: {', '.join(kind_names())}."),
]
Speakers = Annotated[list[str] | None, _one_or_many, Field(description="Only turns said by these people.")]
Limit = Annotated[int, Field(ge=1, description="How many to return, up to 100."), AfterValidator(lambda n: min(n, 100))]
Offset = Annotated[int, Field(ge=0, description="For the next page: the value that the last reply gave.")]
