"""The root of every error that a user can cause."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

_PLACES_NAMED = 5


class SuchasError(Exception):
    """A mistake in a call or its input. The message names the place, the cause and the next step."""


@contextmanager
def at(origin: str) -> Iterator[None]:
    """Begin the message of any mistake in the block with where it was made."""
    try:
        yield
    except SuchasError as error:
        raise SuchasError(f"{origin}: {error}") from error


def unknown_name(kind: str, name: str, known: Iterable[str]) -> SuchasError:
    """The error for a misspelt method, field or target."""
    from difflib import get_close_matches

    choices = list(known)
    guesses = get_close_matches(name, choices, n=1)
    guess = f" Did you mean {guesses[0]!r}?" if guesses else ""
    return SuchasError(f"There is no {kind} named {name!r}.{guess} Choose from: {', '.join(choices)}.")


def first_few(origins: Sequence[str]) -> str:
    """Places for a message: the first few by name, and the rest by number."""
    more = f" and {len(origins) - _PLACES_NAMED} more" if len(origins) > _PLACES_NAMED else ""
    return "; ".join(origins[:_PLACES_NAMED]) + more
