"""Separate-and-conquer: learn a rule, set aside what it explains, and repeat."""

from collections.abc import Callable


def cover[Branch](wanted: int, conquer: Callable[[int], tuple[Branch, int] | None]) -> list[Branch]:
    """Branches that between them explain as much as they can of `wanted`, a bit set of labelled values.

    `conquer(unexplained)` returns a branch and the bit set that it explains, or None when no branch is
    good enough. A branch that explains nothing new ends the loop too, so the loop always ends.
    """
    branches = []
    while wanted and (found := conquer(wanted)) is not None:
        branch, explained = found
        if not explained & wanted:
            break
        branches.append(branch)
        wanted &= ~explained
    return branches
