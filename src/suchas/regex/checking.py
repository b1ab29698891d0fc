"""Whether `re` accepts a regex. This much needs no pattern tree, so a rule for rows starts without one."""

import re

from suchas.errors import SuchasError


def checked(regex: str) -> re.Pattern[str]:
    """The regex compiled as it is written."""
    try:
        return re.compile(regex)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise SuchasError(f"{regex} is not a valid regex: {error}.") from error
