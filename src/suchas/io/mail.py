"""Mail as its reader sees it: the decoded headers, an empty line, and the text of the body."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from html.parser import HTMLParser
from typing import cast

from suchas.errors import SuchasError
from suchas.io.charsets import codec_of, decoded, marked_encoding

# Some programs leave a body's "From " unescaped, so the time of day must follow too.
_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d|From (?:-|MAILER-DAEMON)\s*$")
_ESCAPED_FROM = re.compile(rb">+From ")
_LINE_END = re.compile(r"\r\n?|\n")
_SOFT_BREAK = re.compile(r"=[ \t]*(?:\r\n?|\n)")
_CODING = "Content-Transfer-Encoding"
_BLOCKS = re.compile(
    r"br|p|div|tr|li|d[dt]|h[1-6r]|table|[uod]l|pre|blockquote|section|article|header|footer"
)
_UNSEEN = ("title", "script", "style")


def messages_in(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages of an mbox. Unlike `mailbox`, this needs no file of its own, so it reads any stream."""
    message: list[bytes] = []
    # A stream ends its lines at LF alone, and old Macs at CR.
    for line in (line for piece in lines for line in piece.splitlines(keepends=True)):
        if _SEPARATOR.match(line):
            yield from _whole(message)
            message = []
        else:
            message.append(line[1:] if _ESCAPED_FROM.match(line) else line)
    yield from _whole(message)


def _whole(lines: list[bytes]) -> Iterator[bytes]:
    if any(map(bytes.strip, lines)):
        yield b"".join(lines if lines[-1].strip() else lines[:-1])


def mail_text(content: bytes, encoding: str | None = None) -> str:
    """With the file's own line ends. A given `encoding` outranks those that the parts declare."""
    if marked_encoding(content):
        content, encoding = decoded(content)[0].encode().removeprefix(BOM_UTF8), None
    try:
        text = _message_text(message_from_bytes(content.lstrip(b"\r\n")), encoding)
    except RecursionError as error:
        raise SuchasError("The mail nests its parts too deeply to be read.") from error
    return _LINE_END.sub("\r\n" if content.partition(b"\n")[0].endswith(b"\r") else "\n", text)


def _message_text(message: Message, encoding: str | None) -> str:
    headers = "".join(f"{name}: {_header_text(value, encoding)}\n" for name, value in message.raw_items())
    body = _body_text(message, encoding)
    return f"{headers}\n{body}" if headers else body


def _header_text(raw: str, encoding: str | None) -> str:
    value = _LINE_END.sub("", decoded(raw.encode("ascii", "surrogateescape"), encoding)[0]).lstrip()
    # As a subject, so that addresses and dates stay as they were written.
    return str(policy.default.header_factory("Subject", value)) if "=?" in value else value


def _body_text(part: Message, encoding: str | None) -> str:
    if part.is_multipart():
        parts = cast(list[Message], part.get_payload())
        if part.get_content_maintype() == "message":
            return "\n".join(_message_text(inner, encoding) for inner in parts)
        texts = (_body_text(inner, encoding) for inner in parts if not _is_attached_file(inner))
        shown = filter(str.strip, texts)
        # Alternatives come plainest first.
        return next(shown, "") if part.get_content_subtype() == "alternative" else "\n".join(shown)
    if part.get_content_maintype() not in ("text", "multipart"):
        return ""
    # Python decodes nothing after a padded header, and misses a soft line break that is padded or a CR.
    if coding := str(part.get(_CODING, "")).strip().lower():
        part.replace_header(_CODING, coding)
    if coding == "quoted-printable":
        part.set_payload(_SOFT_BREAK.sub("", part._payload))  # type: ignore[attr-defined]
    is_page = part.get_content_subtype() == "html"
    text, _ = decoded(cast(bytes, part.get_payload(decode=True)), encoding or _charset(part), is_page)
    if is_page:
        return _PageText().of(text)
    if str(part.get_param("format")).lower() == "flowed":
        gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        return re.sub(r"(?m)(?<!^--) \r?\n(?![>\r\n]) ?", gap, text)
    return text


def _is_attached_file(part: Message) -> bool:
    return part.get_content_disposition() == "attachment" and not part.is_multipart()


def _charset(part: Message) -> str | None:
    """As a browser takes the label: mail that claims ASCII or Latin-1 is seldom just that."""
    with suppress(SuchasError):
        name = codec_of(part.get_content_charset("ascii"))
        return {"ascii": None, "iso8859-1": "cp1252"}.get(name, name)
    return None


class _PageText(HTMLParser):
    """A line for each block and table row."""

    def of(self, page: str) -> str:
        self._pieces: list[str] = []
        self._inside = ""
        self.feed(page.replace("<![", "<!-["))  # Older Pythons raise on Outlook's conditions.
        self.close()
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        return "".join(f"{line}\n" for line in lines if line)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._inside = tag if tag in (*_UNSEEN, "pre") else self._inside
        self._part_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._inside = "" if tag == self._inside else self._inside
        self._part_at(tag)

    def handle_data(self, data: str) -> None:
        if self._inside not in _UNSEEN:
            self._pieces.append(data if self._inside == "pre" else data.replace("\n", " "))

    def _part_at(self, tag: str) -> None:
        self._pieces.append("\n" if _BLOCKS.fullmatch(tag) else " " if tag in ("td", "th") else "")
