"""Which contexts a careful person would put beside a body. The prior chooses among those that are left.

A body is known here by its keys, which `features.py` works out.
"""

from functools import lru_cache

from suchas.text.learn.contexts import LEFT, SENTENCE_END, Context

_GRIPS = {
    **dict.fromkeys(("none", "word edge", "guard", "exception", "space", "first", "last"), "free"),
    **dict.fromkeys(("edge", "nth field", "column", "nth line", "block end", "line above"), "placed"),
    **dict.fromkeys(("label", "word and sign"), "labelled"),
    **dict.fromkeys(("word", "unit"), "worded"),
    "marker": "marked",
}


def grip_of(context: Context) -> str:
    """How it holds the value in place."""
    if context.style == "sign":
        return "enclosed" if "paired" in context.traits else "delimited"
    return _GRIPS.get(context.style, "vague")


@lru_cache(maxsize=2**14)
def is_of_use(context: Context, side: int, body: tuple[str, ...]) -> bool:
    if context.regex == SENTENCE_END:
        return "wide" in body or "wide on long lines" in body
    suits = _suits_the_left if side == LEFT else _suits_the_right
    return suits(context, body) and _guards_as_needed(context, side, body)


def _suits_the_left(context: Context, body: tuple[str, ...]) -> bool:
    is_held = grip_of(context) != "free"
    if not is_held and ("more than a number" in body or "looser than several counts" in body):
        return False
    # After a label a minus is surely the number's own. Elsewhere it may be a hyphen.
    if ("unsigned" if is_held else "signed for no reason") in body or "unsigned for no reason" in body:
        return False
    # Without a fixed start, `re` would try a wide body from every character of the line.
    if "wide on long lines" in body:
        return is_held and not context.depends_on_the_body
    if "wide within" in body:
        return not context.depends_on_the_body
    return not ("gap" in context.traits and "wide" in body)


def _suits_the_right(context: Context, body: tuple[str, ...]) -> bool:
    if body[0] in ("line", "lazy") and context.style == "edge":
        return False
    if body[0] == "line" and "wide on long lines" in body:
        return context.style == "none"
    # The last of a line's fields has no delimiter after it.
    is_delimiter = context.regex.strip(" *+\\") in (",", ";", "|", "&")
    return not (is_delimiter and body[0] in ("up to", "trimmed up to", "lazy", "line"))


def _guards_as_needed(context: Context, side: int, body: tuple[str, ...]) -> bool:
    """A body that could stop inside a token needs a guard, and no other body gains by one."""
    end = ("before", "after")[side]
    if f"needs an edge {end}" in body and context.style == "none":
        return False
    if context.style not in ("word edge", "guard"):
        return True
    if side != LEFT and "ends in a word" in body:
        return context.regex != r"(?!\d)" or "unspaced" in body
    # `\b` would drop the minus of -5, cut 1.5kg to 1, and lose 15x20 of 15x20cm and the date of a timestamp.
    clashes = {"signed"} if side == LEFT else {"ends in any digits", "runs on"}
    clashes |= {"a set with signs", "unspaced", f"may have a sign {end}"}
    if context.style == "word edge" and not clashes.isdisjoint(body):
        return False
    if context.regex in (r"(?<!\d)", r"(?!\d)"):
        return f"leaves digits {end}" in body and f"has no digit {end}" not in body
    return f"leaves digits {end}" in body or f"leaves letters {end}" in body
