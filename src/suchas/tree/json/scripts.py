"""The data in a page's scripts, by name. No script is run.

JSON-LD is named `ld+json`, other JSON by its script's id, and an object literal by the variable that it is
assigned to or the function that it is passed to.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from suchas.errors import SuchasError
from suchas.tree.json.page import JsonPage
from suchas.tree.json.parser import DECODER, check_depth
from suchas.tree.json.path import Address
from suchas.tree.nodes import Node
from suchas.tree.page import Page, remembered

LINKED_DATA = "ld+json"

# Comment marks or a CDATA section may stand around it.
_OPENING = re.compile(r"(?<!<!)(?<!CDATA)[\[{]")
_NAME = re.compile(r"""(?<![\w$.\]])(?:[\w$.]++|\[["'][^"'\]]++["']\])++(?=\s*+[=(])""")
_LITERAL = re.compile(
    r"""\s*+[=(]\s*+(?:(?=\[\s*+[^\s\]]|\{\s*+["'\w$])|(JSON\.parse\(\s*+(?=["'`])))""",
)
_BRACKETED = re.compile(r"""\[["']|["']\]""")
_GLOBAL = re.compile(r"\A(?:window|self|globalThis)\.")
# What chompjs leaves of JavaScript in the JSON that it writes.
_NOT_JSON = re.compile(r'\\x([0-9a-fA-F]{2})|(\\["\\/bfnrtu])|\\(.)|(?<=[:,\[])"(?:undefined|void 0|![01])"')
_CONSTANTS = {'"!0"': "true", '"!1"': "false"}
# A literal that fails may have been read to the end of its script.
_MOST_FAILURES = 50


class ScriptData:
    """`value` has a list for each name, since a page may use a name again. Without `names`, it has all."""

    def __init__(self, page: Page, names: Iterable[str] | None = None) -> None:
        self._named = {name: _named(page, name) for name in (_names(page) if names is None else names)}
        self.value = {name: [value for _, value in found] for name, found in self._named.items()}

    def script_at(self, address: Address) -> Node:
        return self._named[str(address[0])][int(address[1])][0]


@remembered
def _scripts(page: Page) -> list[tuple[Node, str | None]]:
    """Each with its name, if it is all JSON."""
    scripts = []
    for script in page.elements("script"):
        kind = (script.attributes.get("type") or "").lower()
        name = LINKED_DATA if LINKED_DATA in kind else script.attributes.get("id") or "json"
        scripts.append((script, name if "json" in kind else None))
    return scripts


def _names(page: Page) -> list[str]:
    names = (
        [name] if name else (name for name, _ in _literals(script.text())) for script, name in _scripts(page)
    )
    return sorted({name for some in names for name in some})


@remembered
def _named(page: Page, name: str) -> list[tuple[Node, Any]]:
    found = []
    for script, own_name in _scripts(page):
        if own_name is None:
            found += [(script, value) for value in _assigned(script.text(), name)]
        elif own_name == name and (opening := _OPENING.search(text := script.text())):
            value = _value_at(text[opening.start() :])
            found += [(script, each) for each in (_things(value) if name == LINKED_DATA else [value])]
    return found


def _things(value: Any) -> Iterator[Any]:
    """JSON-LD means the same by a script for each thing, a list of them, and a `@graph`."""
    for thing in value if type(value) is list else [value]:
        yield thing
        if type(thing) is dict and type(graph := thing.get("@graph")) is list:
            del thing["@graph"]
            yield from graph


def _literals(code: str) -> Iterator[tuple[str, re.Match[str]]]:
    for name in _NAME.finditer(code):
        if literal := _LITERAL.match(code, name.end()):
            dotted = _BRACKETED.sub(lambda bracket: "." if bracket[0][0] == "[" else "", name[0])
            yield _GLOBAL.sub("", dotted), literal


def _assigned(code: str, name: str) -> Iterator[Any]:
    if name.rpartition(".")[2] not in code:
        return
    failures = 0
    for own_name, literal in _literals(code):
        if own_name == name and failures < _MOST_FAILURES:
            rest = code[literal.end() :]
            value = _value_in_string(rest) if literal[1] else _value_at(rest)
            failures += value is None
            yield value


def _value_in_string(code: str) -> Any:
    """Of the string with which the code begins."""
    string = re.match(r"""(["'`])(?:(?!\1)[^\\]|\\.)*+\1""", code, re.DOTALL)
    texts = _value_at(f"[{string[0]}]") if string else None
    return _value_at(texts[0]) if texts and type(texts[0]) is str else None


def _value_at(code: str) -> Any:
    """The JSON or the object literal with which the code begins. A damaged one is None, as in a browser."""
    with suppress(ValueError, RecursionError, SuchasError):
        try:
            value, end = DECODER.raw_decode(code)
        except ValueError:
            from chompjs import parse_js_object

            value, end = parse_js_object(code, loader=_loaded), len(code)
        check_depth([value], code[:end], "")
        return value
    return None


def _loaded(text: str, **_: object) -> Any:
    return DECODER.decode(_NOT_JSON.sub(_as_json, text))


def _as_json(found: re.Match[str]) -> str:
    code, escape, character = found.groups()
    return f"\\u00{code}" if code else escape or character or _CONSTANTS.get(found[0], "null")


@remembered
def script_page(page: Page) -> JsonPage:
    """All the data of the page's scripts, as nodes."""
    return JsonPage("", ScriptData(page).value)
