"""Types: from the text that a rule finds to a number, a date, an absolute address or a flag."""

from typing import Literal, get_args

TypeName = Literal["text", "number", "date", "datetime", "url", "flag", "answer"]
TYPES: tuple[TypeName, ...] = get_args(TypeName)
