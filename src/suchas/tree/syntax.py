"""Spelling names and users' text in XPath 1.0 and in CSS, so that text stays text."""

import json
import re
from functools import lru_cache

_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
# In a browser these SVG and MathML elements have a namespace, so a bare name does not select them.
_MAY_BE_FOREIGN = frozenset(
    """circle desc ellipse g image line math mi mn mo mrow mtext annotation path polygon polyline rect svg
    symbol text title tspan use""".split()  # noqa: SIM905
)
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_CSS_SPECIAL = re.compile(r"\A-?\d|\A-\Z|[^\w-]")
_CSS_STRING_SPECIAL = re.compile(r'["\\\x00-\x1f\x7f-\xa0]')


@lru_cache(maxsize=1024)
def is_plain_name(name: str) -> bool:
    """Whether XPath can use the name as it is, with no namespace."""
    return _PLAIN_NAME.fullmatch(name) is not None


def local_name(name: str) -> str:
    return name.rpartition("}")[2] if name.startswith("{") else name


def namespace_of(name: str) -> str | None:
    return name[1:].rpartition("}")[0] if name.startswith("{") else None


def literal(text: str) -> str:
    """XPath has no escapes, so a text with both kinds of quote is put together from pieces."""
    if '"' not in text:
        return f'"{text}"'
    if "'" not in text:
        return f"'{text}'"
    return "concat(" + ", '\"', ".join(f'"{piece}"' for piece in text.split('"')) + ")"


@lru_cache(maxsize=1024)
def attribute_step(name: str) -> str:
    """A step to the attribute that needs no namespace prefix."""
    if is_plain_name(name):
        return f"@{name}"
    if namespace := namespace_of(name):
        return f"@*[local-name()={literal(local_name(name))} and namespace-uri()={literal(namespace)}]"
    return f"@*[name()={literal(name)}]"


def css_name(name: str) -> str:
    return _CSS_SPECIAL.sub(_css_escape, name)


def css_string(text: str) -> str:
    return f'"{_CSS_STRING_SPECIAL.sub(_css_escape, text)}"'


def _css_escape(found: re.Match[str]) -> str:
    return "".join(
        f"\\{character}" if "!" <= character <= "~" and not character.isalnum() else f"\\{ord(character):x} "
        for character in found[0]
    )


def quoted(text: str) -> str:
    """The text as a rule shows it to a reader."""
    return json.dumps(text, ensure_ascii=False)


class Names:
    """Spells element and attribute names for one XPath, and collects the namespace prefixes that it needs."""

    def __init__(self, is_html: bool) -> None:
        self.namespaces: dict[str, str] = {}
        self._is_html = is_html

    def element(self, name: str) -> str:
        if not self._is_html:
            return self._prefixed(name)
        if is_plain_name(name) and name not in _MAY_BE_FOREIGN:
            return name
        return f"*[local-name()={literal(name)}]"

    def attribute(self, name: str) -> str:
        return attribute_step(name) if self._is_html else f"@{self._prefixed(name)}"

    def _prefixed(self, name: str) -> str:
        namespace = namespace_of(name)
        if namespace is None:
            return name
        if namespace == _XML_NAMESPACE:
            return f"xml:{local_name(name)}"
        prefixes = {known: prefix for prefix, known in self.namespaces.items()}
        prefix = prefixes.get(namespace, f"ns{len(prefixes) + 1}" if prefixes else "ns")
        self.namespaces[prefix] = namespace
        return f"{prefix}:{local_name(name)}"
