import numba

from suchas.regex.matcher import NO_MATCH, match


@numba.njit
def find_all(program, sets, text, stack, found):
    """Fill `found` with the start and end of each value, as `finditer` finds them; return their number."""
    count, at = 0, 1
    while at < len(text) and count < len(found):
        end = match(program, 0, sets, text, at, stack)
        if end != NO_MATCH and stack[-1, 0] < stack[-1, 1]:
            found[count, 0], found[count, 1] = stack[-1, 0], stack[-1, 1]
            count += 1
        at = max(end, at + 1)
    return count
