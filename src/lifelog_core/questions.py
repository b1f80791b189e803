"""What lifelog must know before it can go on. A command answers with a flag, and the web app asks on the spot."""

from typing import Literal

from pydantic import BaseModel, Field

from lifelog_core.errors import LifelogError


class Question(BaseModel):
    kind: Literal["date_order", "sender", "person", "accounts", "key"] = Field(
        description="Whether the day or the month comes first; which sender is the owner; which of several people, "
        "or accounts, is meant; or whether to clear the keys that would go to another server."
    )
    choices: list[str] = Field(
        default=[], description="For `date_order`, the example's date by `dmy` and then by `mdy`."
    )
    example: str = Field(default="", description="For `date_order`, a date as the file writes it.")


class QuestionError(LifelogError):
    """A refusal that an answer lifts. Over HTTP it is a 400 that has the `question` beside its `detail`."""

    def __init__(self, message: str, question: Question | None = None) -> None:
        super().__init__(message)
        self.question = question


def question_in(error: BaseException) -> Question | None:
    return error.question if isinstance(error, QuestionError) else None


def date_order_question(example: str, day_first: object, month_first: object) -> Question:
    """Each reading is a date, or a time that begins with one."""
    return Question(kind="date_order", example=example, choices=[str(day_first)[:10], str(month_first)[:10]])
