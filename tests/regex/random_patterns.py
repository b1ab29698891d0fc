"""Seeded random patterns and texts, with every kind of node and several scripts."""

import re
from contextlib import suppress

from suchas.regex import ast
from suchas.regex.ast import Capture, Chars, Choice, Greed, Look, Repeat, concat
from suchas.regex.properties import properties_of

CHARACTERS = "ab1 -.\n\r_é٣中\u0301😀]^\\"
MEMBERS = [*CHARACTERS, "a-z", "0-9", r"\d", r"\w", r"\s", r"\S", r"\W"]
EDGES = [ast.WORD_EDGE, ast.LINE_START, ast.LINE_END, ast.TEXT_START, ast.TEXT_END]


def random_text(rng):
    return "".join(
        rng.choices(CHARACTERS, weights=[6] * 5 + [1] * (len(CHARACTERS) - 5), k=rng.randint(1, 30))
    )


def random_chars(rng):
    members = sorted(rng.sample(MEMBERS, rng.randint(1, 3)), key=lambda member: member == "-")
    return Chars(tuple(members), negated=rng.random() < 0.3)


def random_node(rng, depth=3):
    kind = (
        rng.choice(["chars", "concat", "concat", "choice", "repeat", "repeat", "look"]) if depth else "chars"
    )
    if kind == "chars":
        return random_chars(rng)
    if kind == "concat":
        return concat(random_node(rng, depth - 1) for _ in range(rng.randint(2, 3)))
    if kind == "choice":
        return Choice((random_consuming_node(rng, depth - 1), random_consuming_node(rng, depth - 1)))
    if kind == "repeat":
        greed, low = rng.choice(list(Greed)), rng.randint(0, 2)
        item = (random_node if greed is Greed.POSSESSIVE else random_consuming_node)(rng, depth - 1)
        return Repeat(item, low, rng.choice([None, low + 1, low + 2]), greed)
    behind = rng.random() < 0.5
    item = (
        concat(random_chars(rng) for _ in range(rng.randint(1, 2))) if behind else random_node(rng, depth - 1)
    )
    return rng.choice([Look(item, behind, rng.random() < 0.5), rng.choice(EDGES)])


def random_consuming_node(rng, depth=3):
    while properties_of(node := random_node(rng, depth)).shortest == 0:
        pass
    return node


def random_pattern(rng):
    value = random_consuming_node(rng)
    return value if rng.random() < 0.7 else concat([random_node(rng, 1), Capture(value), random_node(rng, 1)])


ATOMS = [
    *"aabbK1 .",
    r"\.",
    r"\n",
    r"\d",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    "[^a]",
    "[a-k]",
    r"[^\W\d_]",
    "[]|a]",
    "é",
]
ASSERTIONS = ["^", "$", r"\b", r"\B", r"\A", r"\Z", "(?<=a)", "(?<![ab])", "(?<=a.)"]
BRACKETS = ["(", "(", "(?:", "(?:", "(?:", "(?P<x>", "(?=", "(?!", "(?>", "(?i:", "(?s:", "(?a:", "(?-i:"]
QUANTIFIERS = ["", "", "", "", "+", "+", "*", "?", "+?", "*?", "??", "{2}", "{,2}", "{2,}", "++"]
FLAGS = ["", "", "", "", "(?m)", "(?i)", "(?s)", "(?a)", "(?ai)", "(?x)"]


def random_regex(rng):
    """As people write them: with flags, and groups anywhere. A group may be named x."""

    def options(depth):
        return "|".join(sequence(depth) for _ in range(rng.choice([1, 1, 1, 2])))

    def sequence(depth):
        return "".join(item(depth) for _ in range(rng.choice([1, 2, 2, 3])))

    def item(depth):
        if rng.random() < 0.12:
            return rng.choice(ASSERTIONS)
        is_group = depth and rng.random() < 0.35
        atom = f"{rng.choice(BRACKETS)}{options(depth - 1)})" if is_group else rng.choice(ATOMS)
        # `re` gets groups wrong inside possessive repeats.
        return atom + rng.choice(QUANTIFIERS[:-1] if is_group else QUANTIFIERS)

    while True:
        with suppress(re.error):
            return re.compile(rng.choice(FLAGS) + options(2)).pattern


def short_texts(rng):
    """Few characters make values that touch and overlap."""
    alphabets = ["ab", "aAb1 .\n", "abkK\u212aé1٣ \n\r|", "a1 \u0301\xa0\r\n"]
    return ["".join(rng.choices(some, k=rng.randint(0, 12))) for some in alphabets * 2]
