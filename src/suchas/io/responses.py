"""Responses of Scrapy, requests and httpx, known by their attributes so that none of them is imported."""

from typing import Any

from suchas.errors import SuchasError

# What requests and httpx answer when nobody has named an encoding. The page itself may know better.
_DEFAULT_ENCODINGS = ("ISO-8859-1", "utf-8")


def is_response(given: object) -> bool:
    return hasattr(given, "headers") and any(hasattr(type(given), name) for name in ("body", "content"))


def parts_of_response(response: Any) -> tuple[bytes, str, str, str | None]:
    """Its body, address and content type, and an encoding that outranks the content type's."""
    is_scrapy = hasattr(type(response), "body")
    try:
        body = response.body if is_scrapy else response.content or b""
    except RuntimeError as error:
        raise SuchasError(f"The response's body is not at hand: {error}") from error
    if not isinstance(body, bytes):
        raise SuchasError(f"The body of this {type(response).__name__} is not bytes. Pass its bytes.")
    content_type = response.headers.get("Content-Type") or ""
    if isinstance(content_type, bytes):
        content_type = content_type.decode("latin-1")
    encoding = getattr(response, "encoding", None)
    is_default = not is_scrapy and encoding in _DEFAULT_ENCODINGS
    return body, _address(response), content_type, None if is_default else _known(encoding)


def _address(response: Any) -> str:
    try:
        return str(response.url or "")
    except AttributeError, RuntimeError:
        # A response that was built by hand may have no request.
        return ""


def _known(label: str | None) -> str | None:
    """Servers name encodings that do not exist, and requests passes them on."""
    from w3lib.encoding import resolve_encoding

    return resolve_encoding(label) if label else None
