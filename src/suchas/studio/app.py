"""The studio over HTTP: each address is one method of the workshop."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from suchas.datatypes import TypeName
from suchas.errors import SuchasError
from suchas.studio.labelling import Label, NotBlank
from suchas.studio.selection import Filter
from suchas.studio.surface import Extent
from suchas.studio.workshop import Workshop

_Count = Annotated[int, msgspec.Meta(ge=0)]


class _Given(msgspec.Struct):
    """All that an address can hold."""

    number: int = 0
    since: int = -1
    rule: int = -1
    selection: int = 0
    first: _Count = 0
    count: _Count = 0
    field: str = ""
    target: str = ""
    format: str = ""
    tab: str = ""


def build_app(workshop: Workshop, token: str) -> ASGIApp:
    document = "/documents/{number:int}"
    routes: list[BaseRoute] = [
        _get("/about", lambda _: workshop.about()),
        _get("/state", lambda at: workshop.state(at.since, at.tab)),
        _get("/documents", lambda at: workshop.documents(at.selection, at.first, at.count)),
        _get(document, lambda at: workshop.sheet(at.number)),
        _get(f"{document}/nodes", lambda at: workshop.nodes(at.number)),
        _get("/rows", lambda at: workshop.rows(at.selection, at.first, at.count)),
        _get("/rows/count", lambda at: workshop.row_count(at.selection, at.number)),
        _get("/export", lambda at: workshop.export(at.field, at.target)),
        _get("/downloads/rule.json", lambda _: workshop.rule_file()),
        _get("/downloads/results.{format}", lambda at: workshop.results(at.selection, at.format)),
        _post("/markings", list[int], lambda _, numbers: workshop.markings(numbers)),
        _post("/selections", Filter, lambda _, filter: workshop.select(filter)),
        _post(f"{document}/places", Extent, lambda at, pointed: workshop.places(at.number, pointed)),
        _get("/questions/{number:int}", lambda at: workshop.readings(at.number)),
        _post(
            f"{document}/labels",
            list[Label],
            lambda at, new: workshop.change(at.number, new, at.rule, at.tab),
        ),
        _post("/field/name", NotBlank | None, lambda at, name: workshop.rename(at.field, name, at.tab)),
        _post("/field/type", TypeName, lambda at, type: workshop.set_type(at.field, type, at.tab)),
        _post("/field/regex", str | None, lambda at, regex: workshop.restart(at.field, regex, at.tab)),
        _post("/undo", None, lambda at, _: workshop.undo(at.tab)),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    mistakes = dict.fromkeys([SuchasError, msgspec.DecodeError, msgspec.ValidationError], _mistake)
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=mistakes)


def _get(path: str, answer: Callable[[_Given], object]) -> Route:
    return Route(path, _endpoint(lambda given, _: answer(given)))


def _post(path: str, body: Any, answer: Callable[[_Given, Any], object]) -> Route:
    decode = msgspec.json.Decoder(body).decode
    return Route(path, _endpoint(lambda given, content: answer(given, decode(content))), methods=["POST"])


def _endpoint(answer: Callable[[_Given, bytes], object]) -> Callable[[Request], Awaitable[Response]]:
    """Bytes are a download, None is no news, and anything else is JSON."""

    async def endpoint(request: Request) -> Response:
        given = msgspec.convert({**request.query_params, **request.path_params}, _Given, strict=False)
        result = await run_in_threadpool(answer, given, await request.body())
        if result is None:
            return Response(status_code=204)
        if isinstance(result, bytes):
            return Response(result, media_type="application/octet-stream")
        return Response(msgspec.json.encode(result), media_type="application/json")

    return endpoint


def _mistake(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)
